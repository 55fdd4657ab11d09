# Section 2.3, stated.
name: A board with no display answers CMD_DISPLAY with ERR 8
body: arm.yaml
needs: no display
steps:
  - send: {type: CMD_DISPLAY, op: FACE, expression: neutral}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}, within: 3s}
