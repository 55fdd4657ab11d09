# Walk away from the robot with the phone, and come back.
name: A BLE connection survives a short absence, and not a long one
body: isaac.yaml
transport: ble
steps:
  - fault: {on: ble, do: out_of_range, for: 1s}
  - send: {type: PING, t_ms: 7}
  - expect: {no_frame: PONG, for: 900ms}
  - expect: {frame: {type: PONG, t_ms: 7}, within: 150ms}    # late, but not lost

  - fault: {on: ble, do: out_of_range, timeout: 2s, for: 5s}
  - expect: {that: ble.connected, for: 1900ms}
  - expect: {that: not ble.connected, within: 150ms}
  - expect: {frame: HELLO, within: 3100ms}
thresholds:
  - reconnects == 1
