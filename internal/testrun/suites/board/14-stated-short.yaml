# Sections 1.3 and 2.10, stated.
name: A payload that is too short gets ERR 2
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, payload: []}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_LENGTH}, within: 3s}
