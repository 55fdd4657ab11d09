# One file can hold a body, run a program, and skip what it cannot observe.
name: A turntable written in place
body:
  name: turntable
  boards: [{id: base, transport: usb-serial}]
  actuators: [{id: platter, kind: dc_motor, encoder: true}]
steps:
  - exec: echo testing {robot}                    # it must exit 0; against your own host, this makes it act
  - assume: {frame: ENC}                          # if this is not met, the verdict is a skip
    name: this body has no encoder
  - send: {type: CMD_MODE, mode: teleop}
  - repeat:
      for: 1s
      steps:
        - drive: {platter: 1000 * time}
        - wait: 100ms
  - expect: platter.command >= 900 and host.platter.ticks > 0
