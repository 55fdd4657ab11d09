# Section 1.3: a later version may append fields.
name: Ignores trailing bytes
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - assume: {frame: HELLO_ACK, within: 2s}
    name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
  - expect: {no_frame: {type: ERR, dir: to_board}, for: 300ms} # it also waits for any further answers
    name: the host sends no ERR for good frames
  - fault: {on: host, do: inject, frame: {type: ENC, extra: ff}}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1, extra: 01 02 03}}
  - expect: {frame: HELLO_ACK, within: 2s}
  - expect: {that: errs_received == 0, for: 300ms}
