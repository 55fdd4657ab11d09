# Aim steps and faults at some robots of a mixed fleet.
#
# `robots` takes names, a number or a share. The last two pick the first robots.
name: Faults on part of a fleet
body: [isaac.yaml, rover.yaml]
count: 4                                          # of each body
faults:
  - {at: 100ms, on: usb, do: drop, dir: to_board, robots: 25%}
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 400, right: -400}
  - drive: {winch: 500}
    robots: [rover-0, rover-1]
  - wait: 1s
  - expect: {that: left.command == 0, robots: [isaac-0, isaac-1]}
  - expect: {that: left.command == 400, at_least: 75%}
  - expect: {that: winch.rpm > 10, robots: rover-1}
thresholds:
  - safety_stops == 2
