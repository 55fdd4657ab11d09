# An empty room: the world of a run that names none. Copy it to start your own.
#
# A point is [x, y], and every length needs its unit. Angles are anticlockwise
# from the x axis.
walls:
  - {size: [3.6m, 2.8m]}   # a rectangle, centred on [0, 0] unless it has an "at"

starts:
  - {at: [0, 0], heading: 0deg}   # from here, a sensor that reaches 2 m sees the wall ahead

floor: 10%           # what a line sensor sees: 0% is white, and 100% black
ambient_light: 50%   # what a light sensor sees
