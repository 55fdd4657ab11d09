# Section 1.3.
name: Answers a short payload with ERR 2
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: ENC, payload: 01}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_LENGTH}, within: 2s}
