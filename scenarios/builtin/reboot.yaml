# A board that reboots in mid-drive comes back idle, with its counts at zero.
name: A reboot in mid-drive
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 400, right: 400}
  - wait: 1s
  - let: {before: host.left.ticks}                # keeps a value for later steps
  - fault: {on: head, do: reboot, for: 300ms}
  - expect: not head.on and usb.connected
  - expect: {frame: HELLO, within: 300ms}
  - expect: mode == idle and t_ms == 0
  - expect: {that: host.left.ticks < before / 10, within: 20ms}
