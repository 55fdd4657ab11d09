# Two robots in a shared world see each other, and then bump.
name: Robots meet
body: [isaac.yaml, rover.yaml]                    # their radii are 6 cm and 9 cm
world:
  shared: true                                    # without it, each has a copy to itself
  starts:
    - {at: [0, 0], heading: 0deg}
    - {at: [40cm, 0], heading: 180deg}
steps:
  - expect: {that: 20cm < host.front.value < 30cm, within: 500ms}   # there are no walls to see
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 800, right: 800}
    robots: isaac-0
  - expect: {that: host.front.value < 15cm, within: 5s, robots: isaac-0}
  - expect: {that: chassis.bumping, within: 3s}   # both of them
  - expect: {that: 24cm < pose.x < 30cm, robots: isaac-0}
  - expect: {that: pose.x == 40cm, for: 1s, robots: rover-0}        # one cannot push another
