# Sections 1.1, 1.2 and 2.10, stated. A board answers in order, so here and below
# the NACK for a last bad frame shows that all before it has been handled.
name: A bad CRC gets one NACK that names it
body: isaac.yaml
steps:
  - send: {type: PING, crc: bad, frame_seq: 201}
  - expect: {frame: {type: NACK, dir: to_host, seq: 201}, within: 3s}
  - expect: {no_frame: {type: NACK, dir: to_host}, for: 200ms}
  - send: {type: NACK, seq: 5}
  - send: {type: PING, crc: bad, frame_seq: 99}
  - expect: {frame: {type: NACK, dir: to_host, seq: 99}, within: 3s}
never:
  - frame: {type: NACK, dir: to_host, seq: "< 99"}
