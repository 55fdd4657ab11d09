# Section 3.1: the port, or the MQTT session, really goes and returns.
name: Comes back after an unplug
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: disconnect, for: 1s}
  - expect: {frame: {dir: to_board}, within: 11s}
