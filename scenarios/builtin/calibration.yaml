# A calibration undoes a motor's swapped wires, and outlasts a reboot.
name: Calibrating a reversed motor
body: isaac.yaml
steps:
  - fault: {on: left, do: reversed}
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 400}
  - expect: {that: left.rpm < -50, within: 500ms}
  - calibrate: {motors: {left: {reverse: true}}}  # merged over the stored tree
  - expect: {frame: {type: CAL_DATA, cbor: {motors: {left: {reverse: true, deadband: 40}}}}}
  - expect: {that: left.rpm > 50, within: 500ms}
  - fault: {on: head, do: reboot}
  - expect: {frame: HELLO}
  - send: CAL_GET
  - expect: {frame: {type: CAL_DATA, cbor: {motors: {left: {reverse: true}}}}}
