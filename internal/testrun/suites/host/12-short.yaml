# Section 1.3. The SENSE has a count that overruns its payload.
name: Answers a short payload with ERR 2
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: LOG, level: debug, text: a good frame}}
  - assume: {no_frame: {type: ERR, dir: to_board}, for: 300ms}
    name: the host sends ERR for good frames too, so one more shows nothing
  - fault: {on: host, do: inject, frame: {type: ENC, payload: 01}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_LENGTH}, within: 2s}
  - wait: 100ms # for the answers on other links
  - fault: {on: host, do: inject, frame: {type: SENSE, payload: ff ff ff ff ff 02 00}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_LENGTH}, within: 2s}
  - wait: 100ms # for the answers on other links
  - fault: {on: host, do: inject, frame: {type: HELLO, payload: 01 01 01 01}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_LENGTH}, within: 2s}
  - wait: 100ms # for the answers on other links
  - expect: {that: errs_received <= 3 * host_links, for: 300ms}
    name: each frame gets one ERR, and no more
