# Section 3.1: the port, or the MQTT session, really goes and returns. The text
# sets no time for coming back, so the host has as long as it had to start.
name: Comes back after an unplug
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - assume: {frame: HELLO_ACK, within: 2s}
    name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
  - fault: {on: host, do: disconnect, for: 1s}
  - wait: 1s
  - expect: {that: acknowledged, within: host_timeout}
