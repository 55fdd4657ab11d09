# Sections 1.2 and 2.10. Each bad frame goes out on every link.
name: Answers a bad CRC with one NACK that names it
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - assume: {that: all_acknowledged, within: host_timeout}
    name: the host did not acknowledge HELLO on every link
  # A host that acted on this frame would answer it with ERR 8.
  - fault: {on: host, do: inject, frame: {type: HELLO, proto_ver: 2, hw_rev: 1, crc: bad, frame_seq: 200}}
  - expect: {frame: {type: NACK, dir: to_board, seq: 200}, within: 2s}
  # One bit is wrong: in the CRC's first byte, and then in its second.
  - fault: {on: host, do: inject, bytes: a55a 0000 2107 f1c1}
  - expect: {frame: {type: NACK, dir: to_board, seq: 7}, within: 2s}
  - fault: {on: host, do: inject, bytes: a55a 0000 2163 d26d}
  - expect: {frame: {type: NACK, dir: to_board, seq: 99}, within: 2s}
  - expect: {that: nacks_received == 3 * host_links, within: 2s, for: 500ms}
never:
  - frame: {type: ERR, dir: to_board, code: UNSUPPORTED}
