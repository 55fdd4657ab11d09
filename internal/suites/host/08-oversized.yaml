# Section 1.2, step 2. The stream that follows is long enough to fill the frame
# that such a length claims.
name: Sends no NACK for a length over 1024
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: ENC, crc: bad, frame_seq: 200}}
  - assume: {frame: NACK, within: 2s}
    name: the host sends no NACK at all
  - wait: 300ms
  - fault: {on: host, do: inject, bytes: a55a 0104 2107}
  - expect: {no_frame: {type: NACK, dir: to_board}, for: 1s}
