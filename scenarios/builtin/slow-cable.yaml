# A slow line makes telemetry stale, and a trickling one does no harm.
name: Throttled and split streams
body: isaac.yaml
steps:
  - fault: {on: usb, do: throttle, dir: to_host, to: 9600baud}
  - expect: {frame: ENC, count: "< 40", for: 2s}  # of 100
  - expect: fault_drops > 0                       # its buffer has overflowed
  - clear: throttle
  - wait: 100ms

  - fault: {on: usb, do: split, size: 1, gap: 0.1ms}
  - send: {type: CMD_MODE, mode: teleop}
  - expect: mode == idle                          # its nine bytes are still on their way
  - expect: {that: mode == teleop, within: 1ms}
  - expect: {frame: ENC, count: 49..51, for: 1s}
always:
  - host.unreadable == 0
