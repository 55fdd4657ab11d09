# Section 2.7, stated. CAL_GET, by which the tree is read, is assumed.
name: CAL_SET is merged and persisted
body: isaac.yaml
steps:
  - calibrate: {display: {rotation: 180}}
  - calibrate: {imu: {gyro_offset: [0, 0, 0.5]}}
  - wait: 100ms
  - fault: {on: primary, do: reboot}
  - expect: {frame: HELLO, within: 2s}
  - send: CAL_GET
  - expect: {frame: {type: CAL_DATA, cbor: {display: {rotation: 180}, imu: {gyro_offset: [0, 0, 0.5]}}}}
