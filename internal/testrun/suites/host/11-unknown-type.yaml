# Section 1.3.
name: Answers an unknown type with ERR 1
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: LOG, level: debug, text: a good frame}}
  - assume: {no_frame: {type: ERR, dir: to_board}, for: 300ms}
    name: the host sends ERR for good frames too, so one more shows nothing
  - fault: {on: host, do: inject, frame: {id: unknown, payload: 01 02 03}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_TYPE}, within: 2s}
  - wait: 100ms # for the answers on other links
  - fault: {on: host, do: inject, frame: {id: unknown}}
  - expect: {frame: {type: ERR, dir: to_board, code: BAD_TYPE}, within: 2s}
  - wait: 100ms # for the answers on other links
  - expect: {that: errs_received <= 2 * host_links, for: 300ms}
    name: each frame gets one ERR, and no more
