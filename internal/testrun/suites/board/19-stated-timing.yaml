# Sections 1.2, 2.1, 2.2 and 4, stated: the times that the wire shows only roughly.
name: Keeps to 2 s, 200 ms and 500 ms exactly; calibrate has no safety stop
body: isaac.yaml
needs: motor
start: boot
faults:
  - {on: host, do: drop, dir: to_board, type: PING}
  - {on: host, do: drop, type: HELLO_ACK, nth: 1}
steps:
  - expect: {that: acknowledged, within: 2001ms}
  - expect: time > 1999ms
  # The start of a frame is kept for 199 ms: with the next, it makes a bad one.
  - fault: {on: host, do: inject, dir: to_board, frame: {type: PING, frame_seq: 7, keep: 7}}
  - wait: 199ms
  - fault: {on: host, do: inject, dir: to_board, frame: {type: PING}}
  - expect: {frame: {type: NACK, seq: 7}}
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {$motor: 300}
  - expect: {that: $motor.command == 300, within: 1ms, for: 498ms}
  - expect: {that: $motor.command == 0, within: 3ms}
  - send: {type: CMD_MODE, mode: calibrate}
  - drive: {$motor: 300}
  - expect: {that: $motor.command == 300, within: 1ms, for: 2s}
