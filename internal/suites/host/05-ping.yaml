# Section 3.1. A gap of 500 ms would stop a robot in teleop.
name: Pings every 250 ms
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - expect: {frame: {type: PING, dir: to_board, count: 10}, within: 5s}
thresholds:
  - 200 <= ping_gap_ms.p50 <= 300
  - ping_gap_ms.max < 500
