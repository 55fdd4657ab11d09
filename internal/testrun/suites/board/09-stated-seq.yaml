# Section 1, stated. A real board's counter cannot be seen from its start.
name: seq starts at 0, counts each frame, and wraps
body: isaac.yaml
needs: sensor
start: boot
steps:
  - expect: {frame: {type: HELLO, frame_seq: 0}}
  - expect: {frame: {dir: to_host, frame_seq: 1}}
  - expect: {frame: {dir: to_host, frame_seq: 255}, within: 10s}
  - expect: {frame: {dir: to_host, frame_seq: 0}}
  - expect: 256 < frames_sent < 266
