# Judge noise and spikes by their statistics.
#
# With no steps, the faults keep their own times and `duration` ends the run.
name: Noise and spikes
body: isaac.yaml
duration: 20s
faults:
  - {on: imu, do: noise, axis: accel_x, sigma: 1m/s^2}
  - {on: imu, do: spike, axis: accel_y, by: 4g, rate: 5%}
thresholds:                                       # any value has min, max, mean and percentiles
  - 0.6 < host.imu.accel_x.p84 < 1.4
  - -1.4 < host.imu.accel_x.p16 < -0.6
  - abs(host.imu.accel_y.p50) < 0.5
  - host.imu.accel_y.p99 > 3.5g
