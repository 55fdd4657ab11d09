# Each end answers a damaged frame with one NACK.
name: A damaged frame gets one NACK
body: isaac.yaml
steps:
  - fault: {on: usb, do: corrupt, type: CMD_MODE, in: payload, nth: 1}
  - send: {type: CMD_MODE, mode: teleop, frame_seq: 77}
  - expect: {frame: {type: NACK, seq: 77}, dir: to_host}
  - expect: {no_frame: NACK, for: 500ms}          # it reads on from the frame just matched
  - expect: mode == idle
  - send: {type: CMD_MODE, mode: teleop}          # the second gets through
  - expect: mode == teleop

  - fault: {on: usb, do: corrupt, type: ENC, in: crc, nth: 1}
  - expect: {frame: {type: ENC, crc: bad}}
  - expect: {frame: NACK, dir: to_board, count: 1, for: 500ms}
