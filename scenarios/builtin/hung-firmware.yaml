# Hung firmware cannot stop its own motors.
name: A hang outlasts the safety stop
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 500, right: -500}
  - fault: {on: head, do: hang}
  - send: CMD_STOP
  - expect: {no_frame: {dir: to_host}, for: 2s}
  - expect: left.rpm > 100
  - clear: hang
  - expect: left.command == 0 and safety_stops == 1
