# Section 1.3.
name: Answers a short payload with ERR 2
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - assume: {no_frame: {type: ERR, dir: to_board, code: BAD_LENGTH}, for: 300ms}
    name: the host sends ERR 2 for good frames too, so one more shows nothing
  - fault: {on: host, do: inject, frame: {type: ENC, payload: 01}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_LENGTH}, within: 2s}
