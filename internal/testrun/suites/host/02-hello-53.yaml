# Section 2.1: revisions 1.0 and 1.1 have no hw_rev or hw_variant.
name: Accepts a 53-byte HELLO
body: isaac.yaml
firmware: esp32-scaffold
revision: "1.1"
start: boot
faults:
  - {on: host, do: drop, type: [HELLO, HELLO_ACK], optional: true}
steps:
  - expect: {that: connected, within: host_timeout}
  - wait: 500ms
  - clear: drop
  - fault: {on: host, do: inject, frame: HELLO, optional: true} # sooner than the board's next
  - expect: {that: acknowledged, within: host_timeout}
  - fault: {on: host, do: drop, type: HELLO, optional: true} # as from a link that comes up late
  - wait: 300ms # for any further answers
  # A timer that gave that answer would fire again in as long as the run has lasted.
  - let: {quiet_until: 2 * time}
  - repeat:
      until: time > quiet_until
      within: 1 h
      steps:
        - assume: {no_frame: HELLO_ACK, for: 200ms}
          name: the host sends HELLO_ACK unasked, so one more shows nothing
