# The broker is away for five seconds, and the whole fleet must be served again soon after.
#
# To restart a real broker, put `exec: [systemctl, restart, mosquitto]` in place of the fault.
name: A broker restart
body: isaac.yaml
count: 50
transport: mqtt
steps:
  - fault: {on: mqtt, do: disconnect, for: 5s}
  - expect: {that: not mqtt.connected, for: 4990ms}
  - expect: {that: mqtt.acknowledged, within: 3s}
  - expect: {that: mqtt.acknowledged, for: 2s}    # and nobody is thrown off again
thresholds:
  - reconnects == robots
  - recovery_ms.p99 < 2s
