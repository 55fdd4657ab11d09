# Section 2.2, stated. A stored skill runs meanwhile.
name: CMD_ACTUATOR gets ERR 4 in skill mode
body: isaac.yaml
needs: motion
steps:
  - send: {type: CMD_MODE, mode: skill}
  - send: {type: CMD_ACTUATOR, entries: {}}
  - expect: {frame: {type: ERR, dir: to_host, code: WRONG_MODE}, within: 3s}
