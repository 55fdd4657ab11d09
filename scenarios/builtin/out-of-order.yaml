# Commands arrive twice, or in the wrong order.
name: Duplicated and reordered commands
body: isaac.yaml
transport: mqtt
steps:
  - fault: {on: mqtt, do: duplicate, type: PING, dir: to_board, name: echo}
  - send: {type: PING, t_ms: 4242}
  - expect: {frame: {type: PONG, t_ms: 4242}, count: 2, for: 100ms}
  - clear: echo                                   # by its name, its `on` or its `do`

  - send: {type: CMD_MODE, mode: teleop}
  - fault: {on: mqtt, do: reorder, type: CMD_ACTUATOR}
  - drive: {left: 300}
  - drive: {left: 700}
  - expect: left.command == 300                   # the older command came last
