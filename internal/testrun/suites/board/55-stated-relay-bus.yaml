# Section 3.4, stated. On arm_link, winch is actuator 1, and on mast_link lift is.
name: Splits a command by board in local indexes, and reports a secondary's HELLO as LOG
body: rover.yaml
needs: far_motor
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 100, winch: 200, lift: 300}
  - expect: {frame: {type: CMD_ACTUATOR, on: arm_link, entries: {1: 200}}}
  - expect: {that: left.command == 100 and winch.command == 200 and lift.command == 300, within: 10ms}
  - fault: {on: arm, do: reboot}
  - expect: {frame: {type: HELLO, on: arm_link}}
  - expect: {frame: {type: LOG, text: arm}}
never:
  - frame: {type: HELLO, board_id: arm}
