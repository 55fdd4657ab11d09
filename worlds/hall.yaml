# One hall for a whole fleet, in which the robots see and bump each other. It
# holds over 2,000.
shared: true

walls:
  - {size: [40m, 30m]}

obstacles:   # pillars
  - {at: [-10m, -7m], radius: 30cm}
  - {at: [10m, -7m], radius: 30cm}
  - {at: [-10m, 7m], radius: 30cm}
  - {at: [10m, 7m], radius: 30cm}

# The first robots take these poses. The others spread out from the first, on a
# square grid with this spacing.
starts:
  - {at: [0, 0], heading: 0deg}
spacing: 75cm
