# A gyro with a bias, and then one that drifts.
#
# A sensor fault changes what the host sees, and never the truth.
name: Gyro bias and drift
body: isaac.yaml
steps:
  - fault: {on: imu, do: bias, axis: gyro_z, by: 20deg/s, for: 1s}
  - expect: {that: 18deg/s < host.imu.gyro_z < 22deg/s, within: 20ms, for: 900ms}
  - expect: {that: abs(host.imu.gyro_z) < 2deg/s, within: 200ms}
  - fault: {on: imu, do: drift, axis: gyro_z, by: 10deg/s, per: 2s}
  - wait: 4s
  - expect: 18deg/s < host.imu.gyro_z < 22deg/s
always:
  - imu.gyro_z == 0
