# A reconnect storm with no jitter: every robot says HELLO in the same instant.
name: A thundering herd
body: isaac.yaml
count: 50
transport: mqtt
steps:
  - fault: {on: mqtt, do: disconnect, for: 1s, jitter: 0s}
  - expect: {that: not mqtt.connected, for: 990ms}
  - expect: {that: mqtt.acknowledged, within: 2s}  # before any has to repeat its HELLO
thresholds:
  - reconnects == robots
  - hello_ack_ms.p99 < 500
