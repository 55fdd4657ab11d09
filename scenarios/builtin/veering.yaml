# A weak motor makes the robot veer, and swapped wires make it spin.
name: Weak and reversed motors
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 400, right: 400}
  - wait: 500ms
  - expect: abs(chassis.yaw_rate) < 25deg/s       # no two motors are quite alike
  - fault: {on: left, do: weak, by: 80%}
  - expect: {that: chassis.yaw_rate > 30deg/s, within: 1s, for: 300ms}   # to the left
  - clear: weak
  - fault: {on: right, do: reversed}
  - expect: {that: right.rpm < -50 and right.command > 0 and chassis.yaw_rate < -90deg/s, within: 1s}
