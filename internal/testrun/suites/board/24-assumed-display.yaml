# Sections 2.3 and 2.4, assumed: the ops, and what a bad one gets.
name: Takes the last and the first expression, and refuses the next
body: isaac.yaml
needs: display
steps:
  - send: {type: CMD_DISPLAY, op: FACE, expression: reward}
  - send: {type: CMD_DISPLAY, op: FACE, expression: neutral}
  - expect: {no_frame: {type: ERR, dir: to_host}, for: 300ms}
  - send: {type: CMD_DISPLAY, op: FACE, expression: 14}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}, within: 3s}
