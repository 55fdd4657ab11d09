# Sections 2.2, 2.6 and 4, stated. The diagnosis checks each reading's kind.
name: Streams its sensors in idle, on a clock that runs forwards
body: isaac.yaml
needs: sensor
steps:
  - expect: {frame: {type: SENSE, readings: {$sensor: any}}, within: 3s}
  - let: {first: host.$sensor.t_ms}
  - expect: {that: host.$sensor.t_ms > first + 100, within: 3s}
