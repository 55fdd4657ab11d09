# A rover with three boards. The host talks only to the first, the primary,
# which relays for the others and rewrites their indexes.
name: rover

boards:
  - id: base
    transport: [usb-serial, wifi-mqtt]
  - id: arm
  - id: mast

# Each secondary needs one uart bus to the primary.
buses:
  - {id: arm_link, type: uart, board: base, peer: arm}                  # 921600 baud by default
  - {id: mast_link, type: uart, board: base, peer: mast, baud: 460800}

# The host numbers the parts of a list from 0, over all boards. Each board
# numbers its own from 0 too. A part with no board is on the primary.
actuators:                                                          # host  board
  - {id: left, kind: dc_motor, role: drive_left, encoder: true}     # 0     base 0
  - {id: shoulder, kind: servo, board: arm}                         # 1     arm 0
  - {id: right, kind: dc_motor, role: drive_right, encoder: true}   # 2     base 1
  - {id: turret, kind: stepper, board: mast}                        # 3     mast 0
  - {id: winch, kind: dc_motor, board: arm, encoder: true}          # 4     arm 1
  - {id: lift, kind: dc_motor, board: mast, encoder: true}          # 5     mast 1

sensors:
  - {id: imu, role: motion}                                         # 0     base 0
  - {id: grip, role: touch, board: arm}                             # 1     arm 0
  - {id: front, role: distance_front, board: mast, rate_hz: 20}     # 2     mast 0
  - {id: vbat, role: battery}                                       # 3     base 1
  - {id: arm_temp, role: temperature, board: arm}                   # 4     arm 1
  - {id: daylight, role: light, board: mast}                        # 5     mast 1
  - {id: talk, role: button}                                        # 6     base 2

# The primary stores the calibration of every board's parts.
calibration:
  motors:
    left: {ticks_per_rev: 617, deadband: 40, reverse: false}
    right: {ticks_per_rev: 617, deadband: 40, reverse: false}
  servos:
    shoulder: {min_us: 600, center_us: 1500, max_us: 2400}

sim:
  chassis: {mass: 800g, wheel_radius: 30mm, track: 140mm, radius: 90mm}
  parts:
    shoulder: {model: mg90s}
    winch: {model: n20-100}
    lift: {model: n20-100}
  cell: {model: ncr18650pf, idle_current: 150mA}
