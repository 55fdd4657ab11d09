# The primary reboots, and its secondaries do not. They stay in teleop, and the PINGs that
# it forwards keep their motors running. A host passes if it sends CMD_STOP after each
# HELLO, or sets every motor anew. Both of these do:
#
#   isaac-sim test examples/primary-reboot.yaml -- isaac-sim host --port {pty} --drive winch=0,lift=0
#   isaac-sim test examples/primary-reboot.yaml -- python3 examples/host.py {pty} {body_hash}
name: The host stops a secondary's motors after the primary reboots
body: rover.yaml
steps:
  # Start the motors as if the host had, at a power that it would not choose.
  - wait: 500ms
  - expect: {frame: {type: PING, dir: to_board}, within: 5s}
  - fault: {on: host, do: inject, frame: {type: CMD_MODE, mode: teleop}}
  - fault: {on: host, do: inject, frame: {type: CMD_ACTUATOR, entries: {winch: 437, lift: 437}}}
  - expect: {that: winch.command == 437 and lift.command == 437, within: 100ms}

  # The reboot falls between two PINGs, so that no safety stop does the host's work.
  - expect: {frame: {type: PING, dir: to_board}, within: 400ms}
  - let: {stops: safety_stops}
  - fault: {on: primary, do: reboot, for: 20ms}
  - expect: {frame: {type: HELLO_ACK, dir: to_board}, within: 5s}
  - expect: {that: winch.command != 437 and lift.command != 437, within: 2s}
  - assume: safety_stops == stops                 # a skip, if the boards stopped by themselves
