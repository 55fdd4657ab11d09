# Sections 1.2 and 2.10. The bad frame goes out on every link.
name: Answers a bad CRC with one NACK that names it
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - assume: {that: all_acknowledged, within: host_timeout}
    name: the host did not acknowledge HELLO on every link
  - fault: {on: host, do: inject, frame: {type: ENC, crc: bad, frame_seq: 200}}
  - expect: {frame: {type: NACK, dir: to_board, seq: 200}, within: 2s}
  - expect: {that: nacks_received == host_links, within: 2s, for: 500ms}
