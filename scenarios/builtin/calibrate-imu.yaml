# A host averages an IMU at rest, and stores offsets that remove its true bias.
#
# Each robot draws offsets of its own, beside those that the body gives it.
name: Calibrate an IMU
body:
  extends: isaac.yaml
  sim: {parts: {imu: {accel_bias_x: 50mg, gyro_bias_z: 2deg/s}}}
steps:
  - send: {type: CMD_MODE, mode: calibrate}
  - let: {ax: 0, ay: 0, az: 0, gx: 0, gy: 0, gz: 0}
  - repeat: &average                              # adds the mean error of 100 readings
      times: 100
      steps:
        - wait: 20ms
        - let:
            ax: ax + host.imu.accel_x / 100
            ay: ay + host.imu.accel_y / 100
            az: az + (host.imu.accel_z - 9.80665) / 100
            gx: gx + host.imu.gyro_x / 100
            gy: gy + host.imu.gyro_y / 100
            gz: gz + host.imu.gyro_z / 100
  - expect: ax > 0.25 and gz > 0.025              # m/s^2 and rad/s
  - expect: hypot(hypot(ax - imu.accel_x_bias, ay - imu.accel_y_bias), az - imu.accel_z_bias) < 0.005
  - expect: hypot(hypot(gx - imu.gyro_x_bias, gy - imu.gyro_y_bias), gz - imu.gyro_z_bias) < 0.0005
  - calibrate: {imu: {accel_offset: [ax, ay, az], gyro_offset: [gx, gy, gz]}}
  - let: {ax: 0, ay: 0, az: 0, gx: 0, gy: 0, gz: 0}
  - repeat: *average
  - expect: hypot(hypot(ax, ay), az) < 0.007
  - expect: hypot(hypot(gx, gy), gz) < 0.0007
