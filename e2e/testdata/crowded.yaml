# A body of many long-named parts on several boards, for the dashboard's tests.
name: crowded
boards:
  - {id: main_controller1, transport: usb-serial, roles: [display, identity]}
  - {id: manipulator_left}
  - {id: sensor_mast_rear}
buses:
  - {id: manipulator_left_serial_connection, type: uart, board: main_controller1, peer: manipulator_left}
  - {id: sensor_mast_rear_serial_connection, type: uart, board: main_controller1, peer: sensor_mast_rear}
actuators:
  - {id: left_hand_traction_motor_front, kind: dc_motor, role: drive_left, encoder: true}
  - {id: right_hand_traction_motor_front, kind: dc_motor, role: drive_right, encoder: true}
  - {id: manipulator_shoulder_pitch_servo, kind: servo, board: manipulator_left}
  - {id: manipulator_turntable_stepper, kind: stepper, board: manipulator_left}
  - {id: warning_beacon_on_the_mast, kind: led, board: sensor_mast_rear}
sensors:
  - {id: inertial_measurement_unit_main, role: motion}
  - {id: talk, role: button}
  - {id: a, role: button}
  - {id: bumper_touch_sensor_front_left, role: touch}
  - {id: bumper_touch_sensor_front_right, role: touch}
  - {id: gripper_finger_contact_inner_pad, role: touch, board: manipulator_left}
  - {id: turntable_absolute_position, role: encoder, board: manipulator_left}
  - {id: time_of_flight_ranger_forward, role: distance_front, board: sensor_mast_rear}
  - {id: cliff_detector_underneath_nose, role: distance_down}
  - {id: line_reflectance_sensor_centre, role: line}
  - {id: ambient_daylight_photodiode, role: light, board: sensor_mast_rear}
  - {id: outside_air_thermometer_shaded, role: temperature, board: sensor_mast_rear}
  - {id: relative_humidity_probe_outside, role: humidity, board: sensor_mast_rear}
  - {id: charger_status_pins, role: charger_state}
