# Section 2.4, stated.
name: Shows each of the 14 expressions, by its number
body: isaac.yaml
needs: display
steps:
  - send: {type: CMD_DISPLAY, op: FACE, expression: 13}
  - expect: display.face == "reward"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 12}
  - expect: display.face == "paired"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 11}
  - expect: display.face == "charging"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 10}
  - expect: display.face == "low_battery"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 9}
  - expect: display.face == "dizzy"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 8}
  - expect: display.face == "sad"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 7}
  - expect: display.face == "speaking"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 6}
  - expect: display.face == "listening"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 5}
  - expect: display.face == "thinking"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 4}
  - expect: display.face == "surprised"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 3}
  - expect: display.face == "sleepy"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 2}
  - expect: display.face == "happy"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 1}
  - expect: display.face == "blink"
  - send: {type: CMD_DISPLAY, op: FACE, expression: 0}
  - expect: display.face == "neutral"
