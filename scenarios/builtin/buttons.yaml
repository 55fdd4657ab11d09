# Press, hold and release buttons.
name: Buttons show in SENSE
body: isaac.yaml
steps:
  - press: a                                      # for 100 ms, while the steps go on
  - expect: {frame: {type: SENSE, readings: {a: 1}}, within: 20ms}
  - expect: {frame: {type: SENSE, readings: {a: 0}}, within: 120ms}
  - hold: [a, b]
  - expect: {that: host.a.value == 1 and host.b.value == 1, within: 20ms, for: 1s}
  - release: [a, b]
  - expect: {that: host.b.value == 0, within: 20ms}
