# Section 2.1, stated. The gap is timed by the host, so its bounds are wide.
name: HELLO is repeated every 2 s until HELLO_ACK
body: isaac.yaml
start: boot
faults:
  - {on: host, do: drop, type: HELLO_ACK}
steps:
  - expect: {frame: HELLO, count: 2, within: 5s}
  - expect: {no_frame: HELLO, for: 1s}
  - clear: drop
  - expect: {frame: HELLO, within: 3s}
  - expect: {no_frame: HELLO, for: 2300ms}
