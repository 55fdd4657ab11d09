# Unregistered robots of one body all use the topics of its hash.
#
# Through a broker, a host hears five robots as one, with five interleaved seqs, and each of
# its frames reaches them all. On virtual time each robot has a host to itself, so none collide.
name: Unregistered robots collide on one topic
body: isaac.yaml
count: 5
transport: mqtt
unregistered: true
steps:
  - expect: {that: mqtt.acknowledged, for: 2s}
thresholds:
  - errs_received + nacks_received == 0           # the host does not answer the muddle with a storm
  - reconnects == 0
