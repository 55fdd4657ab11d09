# Sections 1.3 and 2.10, assumed.
name: PONG echoes t_ms; a board's own type gets ERR 1; ERR, PONG and a damaged NACK get nothing
body: isaac.yaml
steps:
  - send: {type: PING, t_ms: 12345}
  - expect: {frame: {type: PONG, dir: to_host, t_ms: 12345}, within: 3s}
  - send: {type: SENSE, payload: []}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_TYPE}, within: 3s}
  - send: {type: ERR, code: BAD_TYPE}
  - send: PONG
  - send: {type: NACK, crc: bad, frame_seq: 7}
  - expect: {no_frame: {type: ERR, dir: to_host}, for: 300ms}
never:
  - frame: {type: NACK, dir: to_host}
