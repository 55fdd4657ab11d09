# Section 2.5, stated. The rule that shows it is in our assumed schema.
name: NOTIFY reaches the rule runtime as the event of the same id
body: isaac.yaml
needs: display
steps:
  - skill: {rules: [{on: {event: reward}, do: [{face: happy}]}]}
  - send: {type: CMD_MODE, mode: skill}
  - expect: {that: display.face != "happy", for: 100ms}
  - send: {type: CMD_DISPLAY, op: NOTIFY, event: reward}
  - expect: display.face == "happy"
