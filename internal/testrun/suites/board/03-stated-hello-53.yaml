# Sections 2.1 and 6, stated.
name: HELLO has 53 bytes in revision 1.1
body: isaac.yaml
revision: "1.1"
start: boot
faults:
  - {on: host, do: drop, type: HELLO_ACK, optional: true}
steps:
  - expect: {frame: {type: HELLO, length: 53}, within: 3s}
