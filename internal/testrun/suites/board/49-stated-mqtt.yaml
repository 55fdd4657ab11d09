# Sections 2.10 and 3.2, stated. That the board is heard at all shows its topics.
name: Serves the protocol on MQTT, a frame to a message
body: isaac.yaml
transport: mqtt
steps:
  - send: PING
  - send: {type: PING, crc: bad, frame_seq: 201}
  - expect: {frame: {type: PONG, dir: to_host}, within: 3s}
  - expect: {frame: {type: NACK, dir: to_host, seq: 201}, within: 3s}
