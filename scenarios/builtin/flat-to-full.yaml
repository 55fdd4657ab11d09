# A robot runs flat, warns, shuts down, is put on the dock and charges to full.
name: Run flat, and charge on the dock
body: isaac.yaml
world: desk.yaml
steps:
  - set: {cell.speed: 100}                        # charge and heat only; the firmware keeps its pace
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 800, right: -800}               # on the spot, so it stays on the desk
  - expect: {frame: {type: EVENT, event_id: low_battery}, within: 10min}
  - expect: 1% < cell.soc < 6% and left.rpm > 100
  - expect: {frame: {type: LOG, level: warn, text: shutting down}, within: 1min}
  - expect: {that: not on and left.rpm == 0, within: 1s, for: 10s}
  - expect: cell.soc < 2%
  - set: {chassis.docked: true}
  - expect: {that: acknowledged and boots == 2, within: 2s}
  - expect: {that: host.current.value < -0.5A, within: 10s}
  - expect: {frame: {type: EVENT, event_id: charged}, within: 5min}
  - expect: cell.soc > 97% and charger.charged and cell.charge_in > 2200mAh
  - expect: {that: host.soc.value > 95%, within: 2s}
