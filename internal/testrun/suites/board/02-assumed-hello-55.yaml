# Section 2.1, assumed: the text calls the two bytes optional.
name: HELLO has 55 bytes from revision 1.2
body: isaac.yaml
needs: since 1.2
start: boot
faults:
  - {on: host, do: drop, type: HELLO_ACK, optional: true}
steps:
  - expect: {frame: {type: HELLO, length: ">= 55"}, within: 3s}
