# Whatever random faults strike, the robot ends up back under control.
#
# Each seed draws another schedule. One that fails is shrunk to the fewest
# faults that still fail, and written out as a plain scenario.
name: The link recovers from chaos
body: rover.yaml
chaos:
  runs: 3                                         # or --seeds N
  count: 8
  during: 4s
  for: 100ms..1s
  faults:
    - {on: usb, do: drop, rate: 50%}
    - {on: usb, do: corrupt, in: any, rate: 20%}
    - {on: usb, do: delay, by: 200ms, jitter: 150ms}
    - {on: usb, do: disconnect}
    - {on: arm_link, do: garbage}
    - {on: base, do: reboot}
    - {on: arm, do: brownout}
steps:
  - repeat:
      for: 8s                                     # the last 3 s are calm, for HELLO to be repeated
      steps:
        - send: {type: CMD_MODE, mode: teleop}
        - drive: {left: 300, right: -300, winch: 300}
        - wait: 100ms
  - expect: acknowledged and left.command == 300 and winch.command == 300
always:
  - left.command == 0 or left.command == 300      # damage never turns into a command
