# An MQTT session that looks alive carries nothing, while USB carries on.
name: A half-open session
body: isaac.yaml
transport: [usb, mqtt]
steps:
  - fault: {on: mqtt, do: half_open, for: 3s}
  - expect: {no_frame: {on: mqtt}, for: 2s}
  - expect: mqtt.connected
  - send: {type: PING, t_ms: 4242, on: usb}
  - expect: {frame: {type: PONG, t_ms: 4242, on: usb}}
  - expect: {frame: {type: HELLO, on: mqtt}, within: 2s}   # a new session
  - expect: all_acknowledged
