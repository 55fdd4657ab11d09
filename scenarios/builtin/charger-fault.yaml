# A charger stops with a fault, recovers, and is unplugged.
name: A charger fault
body: isaac.yaml
steps:
  - set: {cell.soc: 50%}
  - plug: charger
  - expect: {that: charger.charging and cell.current < 0, within: 2s}
  - fault: {on: cell, do: charger_fault, for: 3s}
  - expect: {that: charger.fault and not charger.charging and cell.current >= 0, within: 100ms, for: 2s}
  - expect: {that: charger.charging, within: 3s}
  - unplug: charger
  - expect: {that: not charger.powered and cell.current > 0, within: 100ms}
