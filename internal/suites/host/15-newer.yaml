# Section 6.
name: Answers a higher proto_ver with ERR 8, and does not proceed
body: isaac.yaml
firmware: esp32-scaffold
start: boot
faults:
  - {at: 0s, on: primary, do: proto_ver}
steps:
  - expect: {frame: {type: ERR, dir: to_board, code: UNSUPPORTED}, within: host_timeout}
  - wait: 500ms
never:
  - frame: HELLO_ACK
  - frame: CMD_MODE
  - frame: CMD_ACTUATOR
