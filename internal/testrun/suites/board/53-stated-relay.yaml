# Section 3.4, stated.
name: Relays a secondary's SENSE and ENC under global indexes
body: rover.yaml
needs: [far_sensor, far_motor]
steps:
  - expect: {frame: {type: SENSE, readings: {$far_sensor: any}}, within: 3s}
  - expect: {that: host.$far_motor.t_ms >= 0, within: 3s}
