# Against a wall the wheels stall or spin, and spinning wheels make the encoders lie.
#
# A wheel of 21 mm with 617 ticks a turn gives 4,676 ticks a metre.
name: Push a wall
body: isaac.yaml
world:
  walls: {points: [[30cm, -1m], [30cm, 1m]]}
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 400, right: 400}
  - expect: {that: chassis.bumping, within: 5s}
  - wait: 500ms
  - expect: left.rpm == 0 and right.rpm == 0      # too weak to break their grip
  - let: {claimed: (host.left.ticks + host.right.ticks) / 2 / 4676}
  - expect: abs(claimed - chassis.distance) < 1cm
  - drive: {left: 1000, right: 1000}
  - wait: 2s
  - let: {claimed: (host.left.ticks + host.right.ticks) / 2 / 4676}
  - expect: claimed - chassis.distance > 15cm
always:
  - pose.x < 24.1cm                               # the robot's radius is 6 cm
