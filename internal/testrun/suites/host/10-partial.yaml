# Section 1.2. The board falls silent in mid-frame; a host that kept the start
# would take the next HELLO for the rest of it. One that reopens a silent port
# has time for the board's own HELLO.
name: Discards a partial frame after 200 ms
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - let: {began: time}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - assume: {frame: HELLO_ACK, within: 2s}
    name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
  - wait: 300ms # for any further answers
  - fault: {on: host, do: drop, dir: to_host, optional: true}
  - fault: {on: host, do: inject, bytes: a55a 2000 2107 0102}
  - wait: 700ms
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - clear: drop
  - expect: {frame: HELLO_ACK, within: 3s}
  - fault: {on: host, do: drop, type: HELLO, optional: true} # as from a link that comes up late
  - expect: {that: nacks_received == 0, for: 300ms}
  # A timer that gave those answers would fire again in as long as they took.
  - let: {quiet_until: time + (time - began)}
  - repeat:
      until: time > quiet_until
      within: 1 h
      steps:
        - assume: {no_frame: HELLO_ACK, for: 200ms}
          name: the host sends HELLO_ACK unasked, so one more shows nothing
  # Pieces that come sooner must be joined, unless a frame is an MQTT message.
  # Only a byte stream stays connected through a reboot.
  - clear: drop
  - fault: {on: host, do: drop, type: [SENSE, ENC], optional: true}
  - fault: {on: host, do: split, dir: to_host, size: 20, gap: 50ms, optional: true}
  - fault: {on: primary, do: reboot}
  - let: {on_stream: connected}
  - expect: {that: acknowledged or not on_stream, within: 5s}
    name: it joins the pieces of a HELLO that come 50 ms apart
