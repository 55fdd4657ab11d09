# t_ms wraps after 49.7 days. This gets there without the clock_wrap fault, in about three minutes:
#   isaac-sim test sim/testdata/fifty-days.yaml
name: Fifty days of driving, across the wrap of t_ms
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 600, right: 700}
  - repeat:
      times: 1193 # hours, which end 167.296 s before the wrap
      steps: &an-hour
        - set: {cell.soc: 100%}
        - wait: 3599s
        - expect: {frame: ENC, count: 50, for: 1s}
  - expect: t_ms > 4294000000
  - expect: {that: host.left.t_ms < 1000, within: 168s}
  - expect: {frame: ENC, count: 500, for: 10s}
  - repeat: {times: 7, steps: *an-hour}
  - expect: time > 50d and safety_stops == 0 and boots == 1 and left.rpm > 100
  - fault: {on: usb, do: drop, dir: to_board, for: 2s}
  - expect: {that: safety_stops == 1 and left.command == 0, within: 500ms}
