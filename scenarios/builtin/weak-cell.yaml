# A stall on a weak cell browns the board out.
#
# No fault touches the board: the motors' current pulls its supply under 2.7 V.
name: A stall on a weak cell
body:
  extends: isaac.yaml
  sim: {cell: {soc: 30%, resistance: 900mohm}}
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - repeat:                                       # gently, as a start from rest is a stall too
      for: 1s
      steps:
        - drive: {left: 1000 * time, right: -1000 * time}
        - wait: 50ms
  - drive: {left: 1000, right: -1000}
  - expect: {that: cell.voltage > 3.1V and boots == 1, for: 2s}
  - fault: {on: left, do: stall}
  - fault: {on: right, do: stall}
  - expect: {that: cell.voltage < 2.7V, within: 50ms}
  - expect: {that: not on, within: 10ms}
  - expect: {frame: {type: LOG, level: warn, text: brownout}, within: 2s}
  - expect: boots == 2 and left.command == 0 and cell.voltage > 3.5V
