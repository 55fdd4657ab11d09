# A brownout takes the serial port with it, and the board says why.
name: A brownout
body: isaac.yaml
steps:
  - fault: {on: primary, do: brownout}            # `primary` suits any body
  - expect: {that: not usb.connected, for: 400ms}
  - expect: {frame: {type: LOG, level: warn, text: brownout}}   # text matches any part
  - expect: acknowledged and boots == 2
