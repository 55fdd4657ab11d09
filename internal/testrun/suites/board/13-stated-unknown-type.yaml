# Sections 1.3 and 6, stated. This is also how a host tells older firmware.
name: An unknown type gets ERR 1
body: isaac.yaml
steps:
  - send: {id: unknown}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_TYPE}, within: 3s}
