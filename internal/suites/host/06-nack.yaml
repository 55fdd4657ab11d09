# Sections 1.2 and 2.10.
name: Answers a bad CRC with one NACK that names it
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: ENC, crc: bad, frame_seq: 200}}
  - expect: {frame: {type: NACK, dir: to_board, seq: 200}, within: 2s}
  - expect: {no_frame: {type: NACK, dir: to_board}, for: 500ms}
