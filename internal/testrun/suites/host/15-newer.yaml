# Section 6. Another mode is allowed: a host may ask for idle as it opens the port.
name: Answers a higher proto_ver with ERR 8, and does not proceed
body: isaac.yaml
firmware: esp32-scaffold
start: boot
faults:
  - {at: 0s, on: primary, do: proto_ver}
steps:
  - assume: {that: connected, within: host_timeout}
    name: the host never connected
  - expect: {frame: {type: ERR, dir: to_board, code: UNSUPPORTED}, within: host_timeout}
  - wait: 2.5s # past the next HELLO
  - fault: {on: host, do: inject, frame: {type: HELLO, proto_ver: 255, hw_rev: 1}, optional: true}
  - wait: 500ms
never:
  - frame: HELLO_ACK
  - frame: {type: CMD_MODE, mode: teleop}
  - frame: CMD_ACTUATOR
