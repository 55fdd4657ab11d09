# A maze of 5 by 5 cells, each 40 cm wide. It has no loops, so a robot that keeps
# to one wall gets from the start, S, to the dock, D.
#
#   +---+---+---+---+---+
#   |           |     D |
#   +   +---+   +   +---+
#   |   |       |       |
#   +   +   +---+---+   +
#   |   |           |   |
#   +   +---+---+   +   +
#   |       |   |       |
#   +---+   +   +---+   +
#   | S     |           |
#   +---+---+---+---+---+
walls:
  - {at: [1m, 1m], size: [2m, 2m]}   # so the bottom left corner is [0, 0]
  - points: [[0, 40cm], [40cm, 40cm]]
  - points: [[80cm, 0], [80cm, 80cm]]
  - points: [[80cm, 160cm], [40cm, 160cm], [40cm, 80cm], [120cm, 80cm], [120cm, 40cm], [160cm, 40cm]]
  - points: [[80cm, 120cm], [160cm, 120cm], [160cm, 80cm]]
  - points: [[120cm, 120cm], [120cm, 200cm]]
  - points: [[160cm, 160cm], [200cm, 160cm]]

starts:
  - {at: [20cm, 20cm], heading: 0deg}

dock: {at: [180cm, 180cm], heading: 0deg, reach: 15cm}

lights:
  - {at: [180cm, 180cm], brightness: 70%}   # walls cast shadows
ambient_light: 20%
