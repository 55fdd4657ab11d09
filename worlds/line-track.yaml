# A loop of black tape on a white floor, 6.2 m long, that bends both ways.
# line-follower.yaml starts on it, facing anticlockwise.
lines:
  - closed: true     # laps are counted on the first closed line
    width: 19mm
    shade: 90%       # against the floor's 10%
    rounding: 25cm   # the radius of each bend
    points:
      - [-1m, -60cm]
      - [1m, -60cm]
      - [1m, 60cm]
      - [40cm, 60cm]
      - [0, 10cm]
      - [-40cm, 60cm]
      - [-1m, 60cm]
floor: 10%

walls:
  - {size: [3.6m, 2.8m]}   # they catch a robot that loses the line

starts:
  - {at: [0, -60cm], heading: 0deg}
