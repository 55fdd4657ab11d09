name: rover
boards:
  - id: base
    transport: [usb-serial, wifi-mqtt, ble]     # one, or a list
    roles: [display, identity, speaker, microphone]
  - id: arm
buses:
  - {id: link, type: uart, board: base, peer: arm, baud: 921600}
actuators:
  - {id: left, kind: dc_motor, role: drive_left, encoder: true}
  - {id: shoulder, kind: servo, board: arm}
  - {id: right, kind: dc_motor, role: drive_right, encoder: true}
  - {id: turret, kind: stepper, board: arm}
sensors:
  - {id: imu, role: motion}
  - {id: front, role: distance_front, rate_hz: 20}
  - {id: vbat, role: battery}
  - {id: charger, role: charger_state}
  - {id: talk, role: button}                    # the buttons talk, a and b have their protocol meaning
calibration:                                    # the stored tree at first boot; parts are keyed by id
  motors: {left: {ticks_per_rev: 617, deadband: 40, reverse: false}}
  servos: {shoulder: {min_us: 500, center_us: 1500, max_us: 2500}}
sim:                                            # all that only a simulator needs; all optional
  boards: {base: {firmware: isaac, revision: "1.2"}}   # or esp32-scaffold, python-scaffold
  chassis: {mass: 450g, wheel_radius: 21mm, track: 95mm}
  parts: {left: {model: n20-50}, imu: {model: bmi270}}
  cell: {model: lipo-pouch, capacity: 2280mAh, soc: 80%, idle_current: 90mA}
