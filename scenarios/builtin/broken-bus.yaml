# A secondary board stops by itself when its UART is cut.
name: A cut bus stops only the far board
body: rover.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 400, right: -400, winch: 500}
  - expect: {frame: {type: CMD_ACTUATOR, on: arm_link, entries: {winch: 500}}}
  - fault: {on: arm_link, do: disconnect, for: 1s}
  - expect: {that: winch.command == 0, within: 510ms}
  - expect: left.command == 400
  - expect: {that: arm_link.connected, within: 1s}

  # The primary sends a command again if the secondary NACKs it.
  - fault: {on: arm_link, do: corrupt, type: CMD_ACTUATOR, in: payload, nth: 1}
  - drive: {winch: -300}
  - expect: {frame: {type: NACK, on: arm_link}}
  - expect: {that: winch.command == -300, within: 10ms}
