# Section 1.3: a later version may append fields.
name: Ignores trailing bytes
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - let: {began: time}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - assume: {frame: HELLO_ACK, within: 2s}
    name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
  - fault: {on: host, do: inject, frame: {type: LOG, level: debug, text: a good frame}}
  - expect: {no_frame: {type: ERR, dir: to_board}, for: 300ms} # it also waits for any further answers
    name: the host sends no ERR for good frames
  - fault: {on: host, do: inject, frame: {type: ENC, extra: ff}}
  - fault: {on: host, do: inject, frame: {type: SENSE, extra: ff}}
  - fault: {on: host, do: inject, frame: {type: PONG, extra: ff}}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1, extra: 01 02 03}}
  - expect: {frame: HELLO_ACK, within: 2s}
  - fault: {on: host, do: drop, type: HELLO, optional: true} # as from a link that comes up late
  - expect: {that: errs_received == 0, for: 300ms}
  # A timer that gave those answers would fire again in as long as they took.
  - let: {quiet_until: time + (time - began)}
  - repeat:
      until: time > quiet_until
      within: 1 h
      steps:
        - assume: {no_frame: HELLO_ACK, for: 200ms}
          name: the host sends HELLO_ACK unasked, so one more shows nothing
