# Section 1.2, step 2. The zeros fill the frame that such a length claims, however
# little the body streams.
name: Sends no NACK for a length over 1024
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: ENC, crc: bad, frame_seq: 200}}
  - assume: {frame: NACK, within: 2s}
    name: the host sends no NACK at all
  - wait: 300ms
  - fault: {on: host, do: inject, bytes: a55a 0104 2107}
  - repeat:
      times: 33
      steps:
        - fault: {on: host, do: inject, bytes: "00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000"}
  - expect: {no_frame: {type: NACK, dir: to_board}, for: 1s}
  - fault: {on: host, do: inject, frame: {type: ENC, crc: bad, frame_seq: 203}}
  - assume: {frame: NACK, within: 2s}
    name: the host no longer sends any NACK, so its silence shows nothing
