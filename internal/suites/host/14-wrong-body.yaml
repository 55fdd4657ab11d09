# Section 2.1. The host must first show that it enters teleop when the hash is right.
name: Refuses teleop on a wrong body hash
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - exec: "{teleop_cmd}"
  - assume: {that: mode == teleop, within: 2s}
    name: the host did not enter teleop with the right hash; say how to ask for it with --teleop-cmd
  - fault: {on: primary, do: wrong_hash}
  - fault: {on: primary, do: reboot}
  - assume: {frame: HELLO, within: 5s}
    name: the host was not there for the next HELLO
  - wait: 500ms
  - exec: "{teleop_cmd}"
    may_fail: true
  - expect: {that: mode != teleop, for: 1500ms}
