# A desk with nothing to stop a robot at its edges. One that drives straight on
# from the start falls off after 70 cm, unless a line sensor or a distance_down
# sensor warns its host. One that reverses reaches the dock after 50 cm.
table: {size: [1.4m, 70cm], height: 75cm}

obstacles:
  - {at: [-5cm, 27cm], size: [30cm, 12cm]}                  # a monitor's foot
  - {at: [42cm, 20cm], radius: 4cm}                         # a mug
  - {at: [-35cm, -22cm], size: [21cm, 14cm], angle: 15deg}  # a book

lights:
  - {at: [-55cm, 25cm], brightness: 60%, reach: 40cm}   # adds half as much at its reach
ambient_light: 30%

# A robot charges while its centre is within reach of this point.
dock: {at: [-50cm, 0], heading: 0deg, reach: 4cm}

starts:
  - {at: [0, 0], heading: 0deg}
