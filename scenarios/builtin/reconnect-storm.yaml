# A fleet loses its broker, and comes back spread over time.
name: A reconnect storm
body: isaac.yaml
count: 50
transport: mqtt
steps:
  - fault: {on: mqtt, do: disconnect, for: 1s, jitter: 2s}   # on every robot
  - expect: {that: not mqtt.connected, for: 990ms}
  - expect: {that: mqtt.acknowledged, within: 2s, at_least: 50%}
  - expect: {that: not mqtt.acknowledged, at_least: 20%}
  - expect: {that: mqtt.acknowledged, within: 2s}
thresholds:
  - reconnects == robots
  - 500ms < recovery_ms.p50 < 1500ms
  - recovery_ms.max <= 2s
