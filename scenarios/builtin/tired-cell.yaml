# Under the same load, a worn cell sags further, and a cold one further still.
name: Load, ageing and cold
body:                                             # a body can be written in place
  extends: isaac.yaml
  sim: {cell: {soc: 90%}}
steps:
  - wait: 100ms
  - let: {rested: cell.voltage}
  - fault: {on: cell, do: load, current: 1A}
  - wait: 100ms
  - let: {sag: rested - cell.voltage}
  - expect: cell.current > 1A and sag > 20mV
  - fault: {on: cell, do: ageing, capacity: 70%, resistance: 200%}
  - wait: 100ms
  - let: {worn: rested - cell.voltage}
  - expect: worn > 1.7 * sag
  - fault: {on: cell, do: temperature, to: 5°C}
  - wait: 100ms
  - expect: rested - cell.voltage > 1.1 * worn
  - expect: {that: host.ntc.value < 7°C, within: 2s}
