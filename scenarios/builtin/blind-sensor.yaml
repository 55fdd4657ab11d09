# A distance sensor sticks, and then falls silent.
name: Stuck and missing readings
body: isaac.yaml
steps:
  - fault: {on: front, do: stuck, value: 12cm}
  - expect: {frame: {type: SENSE, readings: {front: 0.119..0.121}}}
  - expect: {that: abs(host.front.value - 12cm) < 1mm and front.value > 20cm, for: 1s}
  - clear: front
  - fault: {on: front, do: dropout, for: 1s}
  - expect: {no_frame: {type: SENSE, readings: {front: any}}, for: 900ms}
  - expect: {that: host.front.value > 20cm, within: 200ms}
