# Sections 2.1 and 3.2, stated.
name: The Isaac firmware greets all links at a new MQTT session
body: isaac.yaml
firmware: isaac
transport: [usb, mqtt]
steps:
  - expect: {that: all_acknowledged, within: 1s}
  - fault: {on: mqtt, do: disconnect, for: 100ms}
  - expect: {frame: {type: HELLO, on: usb}, within: 1s}
  - expect: {that: mqtt.acknowledged, within: 10ms}
