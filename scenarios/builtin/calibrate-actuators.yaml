# Calibration corrects reversed wiring, a deadband and a servo's centre.
name: Calibrate motors and a servo
body:
  extends: isaac.yaml
  calibration: {motors: {left: {deadband: 0}}}
  sim:
    parts:
      left: {deadband: 35%}
      right: {reversed: true}
      neck: {centre_pulse: 1600us}
steps:
  - send: {type: CMD_MODE, mode: calibrate}
  - drive: {right: 600}                           # the encoder shows which way the wheel turns
  - wait: 300ms
  - expect: host.right.ticks < 0
  - send: CMD_STOP
  - wait: 500ms
  - let: {least: 0, still: host.left.ticks}       # raise the command until the encoder moves
  - repeat:
      until: host.left.ticks > still
      within: 10s
      steps:
        - let: {least: least + 10}
        - drive: {left: least}
        - wait: 100ms
  - expect: 0 <= least - left.deadband <= 20
  - drive: {left: 20, neck: 1500}
  - wait: 500ms
  - expect: left.rpm == 0 and neck.angle < -5deg
  - calibrate:
      motors: {left: {deadband: least}, right: {reverse: true}}
      servos: {neck: {center_us: neck.center_us}}  # no sensor sees the horn, so this stands for a person's eye
  - drive: {left: 20, right: 600, neck: 1500}
  - wait: 500ms
  - expect: left.rpm > 10 and right.rpm > 100 and abs(neck.angle) < 0.5deg
