# Section 2.6, stated.
name: Marks charging, charged and low_battery, and leaves out the unbiased NTC
body: isaac.yaml
needs: [identity, since 1.2]
steps:
  - expect: {frame: {type: SENSE, readings: {ntc: any}}, within: 2s}
  - set: {cell.soc: 90%, cell.speed: 200}
  - plug: charger
  - expect: {frame: {type: EVENT, event_id: charging}, within: 2s}
  - expect: {frame: {type: EVENT, event_id: charged}, within: 50s}
  - expect: {no_frame: {type: SENSE, readings: {ntc: any}}, for: 3s}
  - unplug: charger
  - set: {cell.soc: 6%}
  - expect: {frame: {type: EVENT, event_id: low_battery}, within: 1 min}
  - expect: {that: not on, within: 2 min}
