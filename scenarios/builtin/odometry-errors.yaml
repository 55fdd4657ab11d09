# Slip makes encoders claim too much, and lost ticks too little.
#
# A wheel of 21 mm with 617 ticks a turn gives 4,676 ticks a metre.
name: Wheel slip and lost ticks
body: isaac.yaml
steps:
  - fault: {on: left, do: slip, by: 50%}
  - fault: {on: right, do: slip, by: 50%}
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 400, right: 400}
  - wait: 2s
  - expect: 1.9 < left.ticks / 4676 / pose.x < 2.1
  - clear: slip
  - fault: {on: left, do: lost_ticks, by: 50%}
  - let: {left_then: host.left.ticks, right_then: host.right.ticks}
  - wait: 1s
  - expect: 40% < (host.left.ticks - left_then) / (host.right.ticks - right_then) < 60%
