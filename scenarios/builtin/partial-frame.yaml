# A board forgets half a frame after 200 ms.
name: A partial frame is discarded in silence
body: isaac.yaml
steps:
  # The host's next PING is 250 ms away, so the board has given up by then.
  - fault: {on: usb, do: truncate, type: CMD_MODE, keep: 7}
  - send: {type: CMD_MODE, mode: teleop}
  - expect: {frame: PONG, within: 250ms}
  - expect: mode == idle and nacks_sent == 0

  # A frame that comes sooner is taken for the rest of it.
  - send: {type: CMD_MODE, mode: teleop}
  - send: CMD_STOP
  - expect: {frame: NACK, dir: to_host, within: 10ms}
