# A line follower laps the track, steered only by what its host reads.
name: Follow a line for a lap
body: line-follower.yaml
world: line-track.yaml                            # a built-in, a path, or a world written in place
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - expect: {frame: SENSE}
  - repeat:
      until: chassis.laps >= 1                    # the truth, which the host cannot see
      within: 60s
      steps:
        - let: {tape_left: host.line_left.value > 30%, tape_right: host.line_right.value > 30%}
        - drive: {left: "tape_left ? 0 : 500", right: "tape_right and not tape_left ? 0 : 500"}
        - wait: 20ms
  - expect: chassis.distance > 5.5m               # the tape is 6.2 m long, and the axle cuts its bends
always:
  - chassis.line_distance < 4cm
