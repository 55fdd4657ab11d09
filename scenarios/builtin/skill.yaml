# A skill's rules answer a tap and a NOTIFY, with no command from the host.
name: A skill runs on the board
body: isaac.yaml
steps:
  - skill: companion.json                         # a built-in, a file, or a map that is a bundle
  - expect: {frame: {type: SKILL_STATUS, state: loaded}}
  - send: {type: CMD_MODE, mode: skill}
  - expect: {frame: {type: SKILL_STATUS, state: running}}
  - wait: 500ms
  - tap: chassis
  - expect: {frame: {type: EVENT, event_id: tap}}
  - expect: display.face == surprised and neck.command == 1800
  - send: {type: CMD_DISPLAY, op: NOTIFY, event: reward}
  - expect: {that: left.command == 500, within: 10ms}
  - expect: {that: left.command == 0, within: 500ms}
  - drive: {left: 300}                            # the rules have the actuators
  - expect: {frame: {type: ERR, code: WRONG_MODE}}
