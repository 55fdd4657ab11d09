# Two sensors that look down stop a robot at the edge of a table.
#
# Each is ahead of a wheel and a little outside it, so even an edge that is met at a shallow angle is seen first.
name: Stop at a table's edge
body:
  extends: isaac.yaml
  sensors:
    - {id: cliff_left, role: distance_down_left}
    - {id: cliff_right, role: distance_down_right}
  sim:
    parts:
      cliff_left: {x: 55mm, y: 55mm}
      cliff_right: {x: 55mm, y: -55mm}
world:
  table: {size: [1.4m, 70cm], height: 75cm}
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - repeat:
      times: 8                                    # from the middle, each time in a new direction
      steps:
        - set: {pose.x: 0, pose.y: 0}
        - drive: {left: -400, right: 400}
        - wait: 300ms
        - drive: {left: 350, right: 350}
        - expect: {that: host.cliff_left.value > 10cm or host.cliff_right.value > 10cm, within: 20s}
        - send: CMD_STOP
        - expect: {that: chassis.speed == 0, within: 1s, for: 500ms}
        - expect: abs(pose.x) > 60cm or abs(pose.y) > 25cm
never:
  - chassis.fallen
