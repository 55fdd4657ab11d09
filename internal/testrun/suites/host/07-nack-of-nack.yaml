# Section 1.2, for a whole NACK and for a damaged one.
name: Never answers a NACK with a NACK
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: ENC, crc: bad, frame_seq: 200}}
  - assume: {frame: {type: NACK, dir: to_board, seq: 200}, within: 2s}
    name: the host sends no NACK that names a bad frame
  - wait: 300ms
  - let: {for_one: nacks_received}
  - fault: {on: host, do: inject, frame: {type: NACK, seq: 1, frame_seq: 201}}
  - fault: {on: host, do: inject, frame: {type: NACK, seq: 1, frame_seq: 202, crc: bad}}
  - expect: {no_frame: {type: NACK, dir: to_board}, for: 700ms}
  - fault: {on: host, do: inject, frame: {type: ENC, crc: bad, frame_seq: 203}}
  - assume: {frame: {type: NACK, dir: to_board, seq: 203}, within: 2s}
    name: the host no longer sends any NACK, so its silence shows nothing
  - expect: nacks_received <= 2 * for_one * host_links
    name: no late NACK came before the last
