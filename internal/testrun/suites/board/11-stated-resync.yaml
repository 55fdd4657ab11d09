# Sections 1.2 and 3.1, stated: on a byte stream, nothing but the magic marks a frame.
name: Finds the next frame after garbage, and after a length over 1024
body: isaac.yaml
transport: usb
steps:
  # Stray bytes that end in half a magic.
  - send: {bytes: 00 ff 5a a5 01 a5}
  - send: {type: PING, crc: bad, frame_seq: 201}
  - expect: {frame: {type: NACK, dir: to_host, seq: 201}, within: 3s}
  # A magic alone, so that the real frame's is first read as an oversized length.
  - send: {bytes: a55a}
  - send: {type: PING, crc: bad, frame_seq: 202}
  - expect: {frame: {type: NACK, dir: to_host, seq: 202}, within: 3s}
  # A length of 1025.
  - send: {bytes: a55a 0104 0307}
  - send: {type: PING, crc: bad, frame_seq: 203}
  - expect: {frame: {type: NACK, dir: to_host, seq: 203}, within: 3s}
never:
  - frame: {type: NACK, dir: to_host, seq: "< 201"}
