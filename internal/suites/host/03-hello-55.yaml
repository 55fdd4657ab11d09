# Section 2.1: revision 1.2 appends two bytes.
name: Accepts a 55-byte HELLO
body: isaac.yaml
firmware: esp32-scaffold
revision: "1.2"
start: boot
steps:
  - expect: {that: acknowledged, within: host_timeout}
