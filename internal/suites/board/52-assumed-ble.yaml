# Section 3.3, assumed: what "for provisioning and pairing only" leaves out.
name: Neither streams nor takes a mode on BLE
body: isaac.yaml
transport: ble
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}}
  - expect: {no_frame: SENSE, for: 1s}
