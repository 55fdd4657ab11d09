# Random faults strike the cable and the board for 20 s, and the host must then be in control again.
# Each seed draws other faults. One that fails is shrunk, and fails the same way each time that it is run.
#
#   isaac-sim test examples/virtual/chaos.yaml --seeds 1000 -- python3 examples/host.py {pty} {body_hash}
name: The host recovers from chaos
clock: virtual
body: isaac.yaml
duration: 30s
chaos:
  count: 8
  during: 20s
  for: 100ms..2s
  faults:
    - {on: usb, do: drop, rate: 50%}
    - {on: usb, do: corrupt, in: any, rate: 20%}
    - {on: usb, do: garbage}
    - {on: usb, do: delay, by: 200ms, jitter: 150ms}
    - {on: usb, do: disconnect}
    - {on: head, do: brownout}
steps:
  - wait: 26s
  - expect: {that: acknowledged, for: 1s}
  - expect: {frame: {type: PING, dir: to_board, count: 3}, within: 1s}
  - fault: {on: head, do: reboot}
  - expect: {that: left.command > 0, within: 1s}
always:
  - left.command == 0 or left.command == 500      # damage never turns into a command
