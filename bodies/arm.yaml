# A desk arm on a USB cable. No part has a drive role, so it stays where it is.
name: arm

boards:
  - id: controller
    transport: usb-serial

actuators:
  - {id: turntable, kind: stepper, pins: [4, 5, 6, 7]}   # takes steps a second
  - {id: shoulder, kind: servo, pin: 15}                 # keys of your own, such as pins,
  - {id: elbow, kind: servo, pin: 16}                    # are hashed and otherwise ignored
  - {id: gripper, kind: servo, pin: 17}

sensors:
  - {id: angle, role: encoder}
  - {id: grip, role: touch}

# A servo's commands are clamped to these limits, but 0 lets it go limp.
calibration:
  servos:
    shoulder: {min_us: 600, center_us: 1500, max_us: 2400}
    elbow: {min_us: 600, center_us: 1500, max_us: 2400}
    gripper: {min_us: 1000, center_us: 1500, max_us: 2000}

sim:
  boards:
    controller: {firmware: esp32-scaffold}   # or python-scaffold, or isaac
  parts:
    turntable: {model: 28byj-48}
    shoulder: {model: mg90s}
    elbow: {model: mg90s, speed: 300deg/s}   # any figure of a model can be changed
    angle: {follows: turntable, ticks_per_rev: 4096}
