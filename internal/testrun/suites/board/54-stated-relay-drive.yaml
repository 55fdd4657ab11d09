# Section 3.4, stated. The motor turns for longer than its board's safety stop would let it.
name: Forwards CMD_MODE, CMD_ACTUATOR, PING and CMD_STOP to a secondary
body: rover.yaml
needs: [motion, far_motor]
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {$far_motor: 300}
  - expect: {that: host.$far_motor.t_ms >= 0, within: 3s}
  - let: {at: host.$far_motor.t_ms}
  - expect: {that: host.$far_motor.t_ms > at + 900, within: 10s}
  - let: {ticks: host.$far_motor.ticks}
  - expect: {that: abs(host.$far_motor.ticks - ticks) > 20, within: 3s}
  - send: CMD_STOP
  # Wait for 200 ms of the board's time in which the count stays the same.
  - let: {ticks: host.$far_motor.ticks - 1}
  - repeat:
      until: host.$far_motor.ticks == ticks
      within: 5s
      steps:
        - let: {ticks: host.$far_motor.ticks, at: host.$far_motor.t_ms}
        - expect: {that: host.$far_motor.t_ms >= at + 200, within: 5s}
