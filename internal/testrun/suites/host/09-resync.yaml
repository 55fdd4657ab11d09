# Section 1.2, steps 1 and 2. The board's own frames are held back, so that the
# HELLO is the very next frame after the garbage.
name: Finds the next frame after garbage
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - let: {began: time}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - assume: {frame: HELLO_ACK, within: 2s}
    name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
  - wait: 300ms # for any further answers
  # Stray bytes that end in half a magic.
  - fault: {on: host, do: drop, dir: to_host, optional: true}
  - fault: {on: host, do: inject, bytes: 00 ff 5a a5 01 a5}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - clear: drop
  - expect: {frame: HELLO_ACK, within: 2s}
  - wait: 300ms
  # A magic alone, so that the real frame's is first read as an oversized length.
  - fault: {on: host, do: drop, dir: to_host, optional: true}
  - fault: {on: host, do: inject, bytes: a55a}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - clear: drop
  - expect: {frame: HELLO_ACK, within: 2s}
  - fault: {on: host, do: drop, type: HELLO, optional: true} # as from a link that comes up late
  - wait: 300ms
  # A timer that gave those answers would fire again in as long as they took.
  - let: {quiet_until: time + (time - began)}
  - repeat:
      until: time > quiet_until
      within: 1 h
      steps:
        - assume: {no_frame: HELLO_ACK, for: 200ms}
          name: the host sends HELLO_ACK unasked, so one more shows nothing
