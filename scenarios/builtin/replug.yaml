# Pull the USB cable and put it back.
name: A replugged robot says HELLO again
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 500, right: 500}
  - fault: {on: usb, do: disconnect, for: 1s}
  - expect: not usb.connected
  - expect: {that: left.command == 0, within: 500ms}
  - expect: {frame: HELLO, within: 500ms}
  - expect: usb.acknowledged and boots == 1       # the cell kept the board running
thresholds:
  - reconnects == 1
