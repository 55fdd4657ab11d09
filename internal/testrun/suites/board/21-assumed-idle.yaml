# Section 2.2, assumed. The command is empty, so that it cannot move anything.
name: CMD_ACTUATOR gets ERR 4 in idle
body: isaac.yaml
steps:
  - send: {type: CMD_ACTUATOR, entries: {}}
  - expect: {frame: {type: ERR, dir: to_host, code: WRONG_MODE}, within: 3s}
