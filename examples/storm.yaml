# A fleet loses Wi-Fi, and every robot dials again at once.
#
#   isaac-sim test examples/storm.yaml -- isaac-sim host --mqtt {mqtt}
#
# For a host that runs its own broker, put --mqtt tcp://127.0.0.1:1883 before the --.
name: The host survives a reconnect storm
body: isaac.yaml
count: 50 # --count overrides this
transport: mqtt
steps:
  - fault: {on: mqtt, do: disconnect, for: 1s}
  - expect: {that: not mqtt.connected}
  - expect: {that: mqtt.acknowledged, within: 10s}
  - expect: {frame: {type: PING, dir: to_board}, within: 5s}
thresholds:
  - reconnects >= robots
  - hello_ack_ms.p99 < 2000 # any slower, and the robot has repeated its HELLO
