# Section 3.3, assumed: what "for provisioning and pairing only" leaves out.
name: The Isaac firmware neither streams nor takes a mode on BLE
body: isaac.yaml
firmware: isaac
transport: ble
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}}
  - expect: {no_frame: SENSE, for: 1s}
