# Sections 2.1 and 6, assumed: how the body hash is computed, that a board works
# before HELLO_ACK, and that it refuses a newer host as a host would a newer board.
name: HELLO has the body's hash; PING works before HELLO_ACK; a newer host gets ERR 8
body: isaac.yaml
start: boot
faults:
  - {on: host, do: drop, type: HELLO_ACK, optional: true}
steps:
  - expect: {frame: {type: HELLO, body_hash: $body_hash}, within: 3s}
  - send: PING
  - expect: {frame: {type: PONG, dir: to_host}, within: 3s}
  - fault: {on: host, do: inject, frame: {type: HELLO_ACK, proto_ver: 2}}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}, within: 3s}
