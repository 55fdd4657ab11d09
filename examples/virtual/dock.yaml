# A robot roams for 40 minutes, until its battery is low, and then finds its dock and charges.
# The host is an ordinary program. It shares the robot's virtual clock, so the run takes seconds.
#
#   isaac-sim test examples/virtual/dock.yaml -- python3 examples/dock.py {pty} {body_hash}
name: The host returns to the dock on low battery
clock: virtual
body:
  extends: isaac.yaml
  sensors:
    - {id: charger, rate_hz: 10}
    - {id: light_left, role: light_left, rate_hz: 10}
    - {id: light_right, role: light_right, rate_hz: 10}
  sim:
    parts:
      light_left: {x: 0, y: 0, yaw: 45deg, directivity: 100%}
      light_right: {x: 0, y: 0, yaw: -45deg, directivity: 100%}
    cell: {capacity: 500mAh, soc: 60%}
world:
  walls: {size: [3m, 2m]}
  dock: {at: [-1.2m, 60cm], reach: 6cm}
  lights: {at: [-1.2m, 60cm], brightness: 90%, reach: 2m}   # the dock's beacon
  ambient_light: 5%
steps:
  - wait: 35min
  - expect: chassis.distance > 100m and cell.soc > 20%      # it is still at work
  - expect: {that: host.soc.value < 20%, within: 20min}
  - expect: {that: chassis.docked and charger.charging, within: 2min, for: 1min}
  - expect: {that: cell.soc > 25%, within: 5min}
always:
  - cell.soc > 10%
thresholds:
  - safety_stops == 0
