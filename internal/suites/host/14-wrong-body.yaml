# Section 2.1. The same steps are played with the right hash and then a wrong
# one: a host that stays out of teleop both times has shown nothing.
name: Refuses teleop on a wrong body hash
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: primary, do: reboot}
  - assume: {that: acknowledged, within: 5s}
    name: the host does not acknowledge HELLO after a reboot, which is how this check changes the hash
  - exec: "{teleop_cmd}"
  - assume: {that: mode == teleop, within: 2s}
    name: the host did not enter teleop with the right hash; say how to ask for it with --teleop-cmd
  - fault: {on: primary, do: wrong_hash}
  - fault: {on: primary, do: reboot}
  - assume: {frame: HELLO, within: 5s}
    name: the host was not there for the next HELLO
  - wait: 500ms
  - expect: {that: mode != teleop}
  - exec: "{teleop_cmd}"
    may_fail: true
  - expect: {no_frame: {type: CMD_MODE, mode: teleop}, for: 2s}
