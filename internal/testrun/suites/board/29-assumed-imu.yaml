# Section 2.6, assumed: the encoding and the units. The robot must be at rest.
name: The motion sensor reads gravity in m/s²
body: isaac.yaml
needs: imu
steps:
  - expect:
      that: 9 < sqrt(host.$imu.accel_x^2 + host.$imu.accel_y^2 + host.$imu.accel_z^2) < 10.6
      within: 3s
