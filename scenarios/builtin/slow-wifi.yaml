# Steady delay leaves a robot driving, but jitter trips its safety stop.
name: Jitter, not delay, stops the motors
body: isaac.yaml
transport: mqtt
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - fault: {on: mqtt, do: delay, dir: to_board, by: 200ms}
  - drive: {left: 300, right: -300}
  - expect: {that: left.command == 0, for: 190ms}
  - expect: {that: left.command == 300, within: 10ms, for: 5s}
  - clear: all
  - fault: {on: mqtt, do: delay, dir: to_board, by: 500ms, jitter: 500ms}
  - expect: {that: safety_stops > 0, within: 60s}
  - wait: 1s                                      # for the late PING
thresholds:                                       # judged once, over the whole run
  - ping_gap_ms.p50 < 300
  - ping_gap_ms.max >= 500
