# Section 2.2, stated.
name: Starts idle; clamps values, keeps those not named, and zeroes them on CMD_STOP
body: isaac.yaml
needs: motor
steps:
  - expect: mode == "idle"
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {$motor: -2000}
  - expect: {that: $motor.command == -1000, within: 10ms}
  - send: {type: CMD_ACTUATOR, entries: {}}
  - expect: {that: $motor.command == -1000, for: 100ms}
  - send: CMD_STOP
  - expect: {that: $motor.command == 0, within: 10ms}
