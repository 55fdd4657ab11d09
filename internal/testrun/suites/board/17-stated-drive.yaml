# Section 2.2, stated. The encoder shows the motor, and ENC's t_ms times it.
name: A motor turns in teleop while PINGs come, until CMD_STOP
body: isaac.yaml
needs: [motion, motor]
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {$motor: 300}
  - expect: {that: host.$motor.t_ms >= 0, within: 3s}
  - let: {at: host.$motor.t_ms}
  - expect: {that: host.$motor.t_ms > at + 900, within: 10s}
  - let: {ticks: host.$motor.ticks}
  - expect: {that: abs(host.$motor.ticks - ticks) > 20, within: 3s}
  - send: CMD_STOP
  # Wait for 200 ms of the board's time in which the count stays the same.
  - let: {ticks: host.$motor.ticks - 1}
  - repeat:
      until: host.$motor.ticks == ticks
      within: 5s
      steps:
        - let: {ticks: host.$motor.ticks, at: host.$motor.t_ms}
        - expect: {that: host.$motor.t_ms >= at + 200, within: 5s}
