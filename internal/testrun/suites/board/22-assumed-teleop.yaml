# Sections 2.2 and 2.10, assumed.
name: A bad index gets ERR 3, an unknown mode ERR 8, and a safety stop a LOG warning
body: isaac.yaml
needs: motion
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - send: {type: CMD_ACTUATOR, entries: {120: 0}}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_INDEX}, within: 3s}
  - send: {type: CMD_MODE, mode: 9}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}, within: 3s}
  - fault: {on: host, do: drop, dir: to_board, type: PING, optional: true}
  - expect: {frame: {type: LOG, level: warn}, within: 3s}
