# Sections 2.6 and 4, assumed. It is timed by the board's own clock.
# The range matches any count of the motor.
name: ENC comes at the profile's rate
body: isaac.yaml
needs: motor
steps:
  - expect: {frame: {type: ENC, entries: {$motor: "-1e18..1e18"}}, within: 3s}
  - let: {first: host.$motor.t_ms}
  - expect: {frame: {type: ENC, entries: {$motor: "-1e18..1e18"}}, count: 40, within: 1 min}
  - expect: 0.8 < (host.$motor.t_ms - first) / 1000 / 40 * $stream_hz < 1.25
