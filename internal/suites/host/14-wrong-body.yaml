# Section 2.1. The same steps are played twice with the right hash, and then with
# a wrong one. Staying out of teleop shows something only if the host would
# otherwise have entered it again.
name: Refuses teleop on a wrong body hash
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - repeat:
      times: 2
      steps:
        - fault: {on: primary, do: reboot}
        - assume: {that: acknowledged, within: 5s}
          name: the host does not acknowledge HELLO after a reboot, which is how this check changes the hash
        - exec: "{teleop_cmd}"
        - assume: {that: mode == teleop, within: 2s}
          name: the host did not enter teleop after each reboot with the right hash; say how to ask for it with --teleop-cmd
  - fault: {on: primary, do: wrong_hash}
  - fault: {on: primary, do: reboot}
  - let: {rebooted: time}
  - assume: {frame: HELLO, within: 5s}
    name: the host was not there for the next HELLO
  # It has as long to acknowledge as before, but need not.
  - expect: {that: acknowledged or time > rebooted + 5, within: 6s}
  - wait: 500ms
  - expect: {that: mode != teleop}
  - exec: "{teleop_cmd}"
    may_fail: true
  - expect: {no_frame: {type: CMD_MODE, mode: teleop}, for: 2s}
