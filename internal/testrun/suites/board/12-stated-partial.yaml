# Sections 1.2 and 3.1, stated. A board that kept the start of the frame would
# take the next for the rest of it.
name: Discards a partial frame after 200 ms, with no NACK
body: isaac.yaml
transport: usb
faults:
  - {on: host, do: drop, dir: to_board, optional: true}
steps:
  - fault: {on: host, do: inject, dir: to_board, frame: {type: PING, frame_seq: 7, keep: 7}}
  - wait: 800ms
  - fault: {on: host, do: inject, dir: to_board, frame: {type: PING, crc: bad, frame_seq: 201}}
  - expect: {frame: {type: NACK, dir: to_host, seq: 201}, within: 3s}
never:
  - frame: {type: NACK, dir: to_host, seq: 7}
