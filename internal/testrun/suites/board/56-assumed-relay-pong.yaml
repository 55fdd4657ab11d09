# Section 3.4, assumed.
name: Relays a secondary's PONG beside its own
body: rover.yaml
needs: far_sensor
steps:
  - send: {type: PING, t_ms: 12345}
  - expect: {frame: {type: PONG, dir: to_host, t_ms: 12345}, count: 2, within: 3s}
