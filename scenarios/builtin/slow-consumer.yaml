# Telemetry is taken more slowly than it is made, so the host reads old news and then catches up.
name: A slow consumer
body: isaac.yaml
count: 20
transport: mqtt
steps:
  - fault: {on: mqtt, do: throttle, dir: to_host, to: 2kB/s, buffer: 4096, name: slow}
  - wait: 3s                                      # the queue fills, and then overflows
  - expect: {frame: ENC, count: "< 40", for: 1s}
  - clear: slow
  - wait: 100ms
  - expect: {frame: ENC, count: 49..51, for: 1s}
thresholds:
  - fault_drops > 0
  - reconnects == 0
  - ping_gap_ms.max < 500                         # a host that is behind must still ping
