# Section 2.1, stated. HELLO_ACK is held back, here and in the next three checks,
# since a real board greets only until it has had one.
name: HELLO gives the version and the board's id
body: isaac.yaml
start: boot
faults:
  - {on: host, do: drop, type: HELLO_ACK, optional: true}
steps:
  - expect: {frame: {type: HELLO, proto_ver: 1, board_id: $board_id, length: ">= 53"}, within: 3s}
