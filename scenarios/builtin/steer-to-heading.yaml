# Loops and expressions make a small controller.
name: Steer to a heading, from any side
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - repeat:
      times: 3
      steps:
        - set: {pose.heading: 120deg}
        - repeat:
            until: abs(pose.heading) < 3deg
            within: 5s
            steps:
              - let: {turn: "min(600, 150 + 300 * abs(pose.heading)) * (pose.heading > 0 ? 1 : -1)"}
              - drive: {left: turn, right: -turn}
              - wait: 20ms
        - send: CMD_STOP
        - wait: 300ms
        - expect: abs(pose.heading) < 10deg
