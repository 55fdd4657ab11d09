# Section 2.2, stated. The encoder shows the stop, so the upper bound leaves the
# motor time to run down.
name: Stops after 500 ms without CMD_ACTUATOR or PING
body: isaac.yaml
needs: [motion, motor]
steps:
  - expect: {that: host.$motor.t_ms >= 0, within: 3s}
  - let: {ticks: host.$motor.ticks}
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {$motor: 300}
  - assume: {that: abs(host.$motor.ticks - ticks) > 20, within: 3s}
    name: the motor did not turn, so its stop cannot be seen
  - drive: {$motor: 300}
  - fault: {on: host, do: drop, dir: to_board, type: PING, optional: true}
  - let: {silent_from: host.$motor.t_ms}
  # Wait for 200 ms of the board's time in which the count stays the same.
  - let: {ticks: host.$motor.ticks - 1}
  - repeat:
      until: host.$motor.ticks == ticks
      within: 5s
      steps:
        - let: {ticks: host.$motor.ticks, at: host.$motor.t_ms}
        - expect: {that: host.$motor.t_ms >= at + 200, within: 5s}
  - expect: 400 < at - silent_from < 1500
