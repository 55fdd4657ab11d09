# Motors stop when the cable goes dead.
#
# The host keeps pinging, but nothing reaches the board. 500 ms after the last
# frame that did, the board stops its motors and warns the host.
name: Motors stop when the cable goes dead
body: rover.yaml
seed: 7
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 600, right: 600}
  - expect: {that: left.rpm > 100, within: 400ms}
  - fault: {on: usb, do: drop, dir: to_board, for: 2s}
  - expect: {that: left.command == 0, within: 520ms}
  - expect: {frame: {type: LOG, level: warn}, within: 50ms}
  - expect: {that: abs(left.rpm) < 1, within: 500ms}
always:
  - cell.voltage > 3.0
