# Section 1.3.
name: Answers an unknown type with ERR 1
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - assume: {no_frame: {type: ERR, dir: to_board, code: BAD_TYPE}, for: 300ms}
    name: the host sends ERR 1 for good frames too, so one more shows nothing
  - fault: {on: host, do: inject, frame: {id: unknown, payload: 01 02 03}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_TYPE}, within: 2s}
