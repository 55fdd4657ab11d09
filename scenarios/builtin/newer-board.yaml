# A host refuses a board that speaks a newer protocol.
name: A higher proto_ver gets ERR 8
body: isaac.yaml
start: boot                                       # do not wait for a HELLO_ACK that will never come
duration: 5s
faults:
  - {at: 0s, on: head, do: proto_ver, version: 2}
steps:
  - expect: {frame: {type: ERR, code: UNSUPPORTED, dir: to_board}}
  - expect: {frame: {type: HELLO, proto_ver: 2}, count: 2, within: 4s}   # the board keeps trying
never:
  - frame: HELLO_ACK
  - acknowledged
