# Sections 2.10 and 3.2, stated.
name: Has a decoder for each link, and sends a NACK on the bad frame's
body: isaac.yaml
transport: [usb, mqtt]
steps:
  - expect: {that: all_acknowledged, within: 1s}
  - send: {on: usb, type: PING, keep: 7}
  - send: {on: mqtt, type: PING, crc: bad, frame_seq: 201}
  - expect: {frame: {type: NACK, on: mqtt, seq: 201}, within: 10ms}
never:
  - frame: {type: NACK, on: usb, seq: 201}
