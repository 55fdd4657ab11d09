# Sections 2.1 and 3.2, stated.
name: A scaffold greets only the link that is unanswered
body: isaac.yaml
firmware: esp32-scaffold
transport: [usb, mqtt]
steps:
  - expect: {that: all_acknowledged, within: 1s}
  - fault: {on: mqtt, do: drop, type: HELLO_ACK}
  - fault: {on: mqtt, do: disconnect, for: 100ms}
  - expect: {frame: {type: HELLO, on: mqtt}, count: 3, within: 5s}
never:
  - frame: {type: HELLO, on: usb}
