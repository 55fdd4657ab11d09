# A desk companion on two wheels: one board, with every role and transport.
#
# To change it, copy this text, or start a file with "extends: isaac.yaml" and
# write only what differs.
name: isaac

boards:
  - id: head                                    # sent in HELLO: ASCII, at most 16 bytes
    transport: [usb-serial, wifi-mqtt, ble]     # one, or a list
    roles: [display, identity, speaker, microphone]

# A part's index on the wire is its position in its list, from 0.
actuators:
  - {id: left, kind: dc_motor, role: drive_left, encoder: true}     # takes -1000 to 1000
  - {id: right, kind: dc_motor, role: drive_right, encoder: true}   # an encoder puts it in ENC
  - {id: neck, kind: servo}                                         # takes a pulse width in µs

sensors:
  - {id: imu, role: motion}
  - {id: front, role: distance_front, rate_hz: 25}   # the suffix says which way it faces
  - {id: vbat, role: battery}                        # volts, from the fuel gauge
  - {id: soc, role: battery_soc}
  - {id: current, role: battery_current}
  - {id: ntc, role: battery_temperature}
  - {id: charger, role: charger_state}
  - {id: talk, role: button}                         # consents to pairing, and captures audio
  - {id: a, role: button}                            # a or b rejects pairing
  - {id: b, role: button}

# What the board has stored at first boot. CAL_SET changes it.
calibration:
  imu: {accel_offset: [0, 0, 0], gyro_offset: [0, 0, 0]}
  display: {rotation: 0, offset_px: [0, 0]}
  motors:
    left: {ticks_per_rev: 617, deadband: 40, reverse: false}
    right: {ticks_per_rev: 617, deadband: 40, reverse: false}
  servos:
    neck: {min_us: 500, center_us: 1500, max_us: 2500}

# What only a simulator needs. It is all optional, and not part of the body hash.
sim:
  boards:
    head: {firmware: isaac, revision: "1.2", hw_rev: 1}
  chassis: {mass: 450g, wheel_radius: 21mm, track: 95mm}
  parts:
    left: {model: n20-50}
    right: {model: n20-50}
    neck: {model: sg90}
    imu: {model: bmi270}
    front: {model: vl53l0x}
  cell: {model: lipo-pouch, capacity: 2280mAh, soc: 80%, idle_current: 90mA}
