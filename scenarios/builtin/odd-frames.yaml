# Send a board, and a host, frames that are wrong on purpose.
name: Unknown, short and overlong frames
body: isaac.yaml
steps:
  - send: {id: unknown, payload: 01 02}
  - expect: {frame: {type: ERR, code: BAD_TYPE, dir: to_host}}
  - send: {type: PING, payload: "01"}
  - expect: {frame: {type: ERR, code: BAD_LENGTH, dir: to_host}}
  - send: {type: PING, t_ms: 4242, extra: ff ff}  # trailing bytes are ignored
  - expect: {frame: {type: PONG, t_ms: 4242}}

  # `inject` puts words in the board's mouth, and works against your own host too.
  - fault: {on: usb, do: inject, frame: {type: SENSE, readings: {vbat: 9.5}}}
  - expect: host.vbat.value == 9.5V
  - fault: {on: usb, do: inject, frame: {id: unknown}}
  - expect: {frame: {type: ERR, code: BAD_TYPE, dir: to_board}}
