name: Motors stop when the cable goes dead
body: rover.yaml            # relative to this file, or a built-in
seed: 7
steps:                      # in order
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 600, right: 600}
  - expect: {that: left.rpm > 100, within: 400ms}
  - fault: {on: usb, do: drop, dir: to_board, for: 2s}
  - expect: {that: left.command == 0, within: 520ms}
  - expect: {frame: {type: LOG, level: warn}, within: 50ms}
  - press: talk
  - set: {cell.soc: 3%}
  - wait: 1s
faults:                     # on the clock, beside the steps
  - {at: 1s, for: 5s, on: usb, do: corrupt, dir: to_host, type: SENSE, rate: 5%}
always:
  - cell.voltage > 3.0
