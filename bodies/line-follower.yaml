# A line follower on Wi-Fi, with the firmware of a generated ESP32 scaffold. It
# can be provisioned but not paired, as it has no identity role.
name: line-follower

boards:
  - id: esp32
    transport: [wifi-mqtt, usb-serial]

# These motors have no encoders, so the board sends no ENC.
actuators:
  - {id: left, kind: dc_motor, role: drive_left}
  - {id: right, kind: dc_motor, role: drive_right}

# A line sensor gives a raw level, and its suffix says where it is.
sensors:
  - {id: line_left, role: line_left}
  - {id: line_center, role: line_center}
  - {id: line_right, role: line_right}
  - {id: front, role: distance_front, rate_hz: 10}
  - {id: vbat, role: battery}

sim:
  chassis: {mass: 350g, wheel_radius: 32mm, track: 130mm, radius: 85mm}
  parts:
    left: &motor {model: tt-48}   # YAML anchors save repeating yourself
    right: *motor
    front: {model: hc-sr04}
    line_left: {y: 15mm}          # left of the centre line, in place of the default
    line_right: {y: -15mm}
  cell: {model: ncr18650pf, idle_current: 120mA}
