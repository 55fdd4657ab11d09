# Drive forwards, turn and stop: the first scenario to read.
#
# Steps run in order, once the built-in host has acknowledged the robot. An
# action takes no time; `wait` and `expect` let the clock run.
name: Drive forwards, turn and stop
body: isaac.yaml                                  # a file beside this one, or a built-in
steps:
  - drive: {left: 600, right: 600}                # a board starts in idle, and refuses this
  - expect: {frame: {type: ERR, code: WRONG_MODE}}
  - send: {type: CMD_MODE, mode: teleop}
  - expect: mode == teleop                        # with no `within`, it must be true now
  - drive: {left: 600, right: 600}
  - expect: {that: pose.x > 20cm, within: 2s}     # the ground truth
  - expect: host.left.ticks > 500                 # what the host has seen
  - drive: {left: -400, right: 400}
  - expect: {that: pose.heading > 90deg, within: 2s}
  - send: CMD_STOP
  - expect: {that: abs(chassis.yaw_rate) < 1deg/s, within: 1s, for: 500ms}   # it comes true, and stays so
