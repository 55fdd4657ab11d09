# The cable is pulled, and put back. The serial port really goes away.
#
#   isaac-sim test examples/unplug.yaml -- isaac-sim host --port {pty}
name: The host comes back after an unplug
body: isaac.yaml
steps:
  - fault: {on: usb, do: disconnect, for: 1s}
  - expect: {that: not usb.connected}
  - expect: {that: usb.acknowledged, within: 10s}
  - expect: {frame: {type: PING, dir: to_board, count: 2}, within: 5s}
thresholds:
  - recovery_ms.max < 5000
