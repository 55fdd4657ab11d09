# Section 2.1. Each wrong hash differs from the right one in one byte, so a host that
# compares one byte, the start, the end, or both ends, takes one of them. The first
# comes before the host has seen the right one, which it must have from the body
# file. Staying out of teleop shows something only if the right hash, which follows
# each, takes the host into it.
name: Refuses teleop on a wrong body hash
body: isaac.yaml
firmware: esp32-scaffold
start: boot
faults:
  - {on: primary, do: wrong_hash, byte: 31}
steps:
  - assume: {that: connected, within: host_timeout}
    name: the host never connected
  # A host that refuses the board may send it nothing at all.
  - expect: {that: frames_received > 0 or time > 5, within: 6s}
  - fault: {on: primary, do: reboot}
  - repeat: &wrong-then-right
      times: 1
      steps:
        - let: {rebooted: time}
        - assume: {frame: HELLO, within: 5s}
          name: the host was not there for the next HELLO
        # It has as long to acknowledge as it has for the right hash, but need not.
        - expect: {that: acknowledged or time > rebooted + 5, within: 6s}
        - wait: 500ms
        - expect: {that: mode != teleop}
        - exec: "{teleop_cmd}"
          may_fail: true
        - expect: {no_frame: {type: CMD_MODE, mode: teleop}, for: 2s}
        - clear: wrong_hash
        - fault: {on: primary, do: reboot}
        - assume: {that: acknowledged, within: 5s}
          name: the host does not acknowledge HELLO after a reboot, which is how this check changes the hash
        - exec: "{teleop_cmd}"
        - assume: {that: mode == teleop, within: 2s}
          name: the host did not enter teleop after each reboot with the right hash; say how to ask for it with --teleop-cmd
  - fault: {on: primary, do: wrong_hash, byte: 0}
  - fault: {on: primary, do: reboot}
  - repeat: *wrong-then-right
  - fault: {on: primary, do: wrong_hash, byte: 16}
  - fault: {on: primary, do: reboot}
  - repeat: *wrong-then-right
