# Three robots in ten are on bad Wi-Fi, and the others must not suffer for it.
name: A fleet with 30% on bad Wi-Fi
body: isaac.yaml
count: 50
transport: mqtt
faults:
  - {on: mqtt, do: drop, rate: 5%, burst: 4, robots: 30%}
  - {on: mqtt, do: delay, by: 150ms, jitter: 120ms, robots: 30%}
  - {at: 4s, on: mqtt, do: disconnect, for: 1s, jitter: 1s, robots: 10%}
steps:
  - expect: {that: mqtt.acknowledged, for: 8s, at_least: 90%}
  - expect: {that: mqtt.acknowledged, within: 20s}
thresholds:
  - fault_drops > 0
  - 200 < ping_gap_ms.p50 < 300                   # the healthy robots are still pinged on time
