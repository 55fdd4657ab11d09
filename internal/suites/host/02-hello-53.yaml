# Section 2.1: revisions 1.0 and 1.1 have no hw_rev or hw_variant.
name: Accepts a 53-byte HELLO
body: isaac.yaml
firmware: esp32-scaffold
revision: "1.1"
start: boot
steps:
  - expect: {that: acknowledged, within: host_timeout}
