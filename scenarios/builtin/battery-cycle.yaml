# A whole battery cycle: run down to 15%, and charge to full.
#
# Hours pass in seconds, with every frame encoded and decoded.
name: A battery cycle
body: isaac.yaml
steps:
  - set: {cell.soc: 100%}
  - fault: {on: cell, do: load, current: 1A}
  - expect: {that: cell.soc < 15%, within: 2h}
  - expect: time > 90min and host.soc.value < 25%
  - clear: load
  - plug: charger
  - expect: {that: charger.charging, within: 5s}
  - expect: {that: charger.charged, within: 8h}
  - expect: cell.soc > 95% and boots == 1
always:
  - 3.2V < cell.voltage < 4.25V
  - cell.temperature < 45°C
