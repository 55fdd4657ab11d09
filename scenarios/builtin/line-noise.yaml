# Decoders find the next frame after garbage, but it uses up the line.
name: Garbage between frames
body: rover.yaml
steps:
  # Garbage of your own: half a magic, and then a length over 1024.
  - send: {bytes: a5 00 a5 5a ff ff}
  - send: {type: PING, t_ms: 4242}
  - expect: {frame: {type: PONG, t_ms: 4242}}
  - expect: nacks_sent == 0

  - fault: {on: arm_link, do: garbage, dir: to_host, size: 2000}   # twice what the UART can carry
  - expect: {frame: SENSE, on: arm_link, count: 5, within: 500ms}
  - expect: {that: overruns > 0, within: 500ms}
