# Sections 2.1 and 3.1. Both lengths of HELLO are offered, since each has its own check.
# The scaffold firmware, here and in the other checks, greets each link apart.
# The handshake is held back at first, here and in the next two checks, so that a
# HELLO_ACK which the host sends as it opens the port does not count.
name: Acknowledges HELLO on each link
body: isaac.yaml
firmware: esp32-scaffold
start: boot
faults:
  - {on: host, do: drop, type: [HELLO, HELLO_ACK], optional: true}
steps:
  - expect: {that: connected, within: host_timeout}
  - wait: 500ms
  - clear: drop
  - repeat:
      until: all_acknowledged
      within: host_timeout
      steps:
        - fault: {on: host, do: inject, frame: HELLO, optional: true}
        - wait: 250ms
  - let: {took: time}
  - wait: 2s # for any further answers
  # A timer that gave that answer would fire again in as long as it took.
  - let: {quiet_until: time + took}
  - repeat:
      until: time > quiet_until
      within: 1 h
      steps:
        - expect: {no_frame: HELLO_ACK, for: 200ms}
          name: HELLO_ACK comes only in answer to HELLO
