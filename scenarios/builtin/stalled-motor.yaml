# A jammed wheel draws stall current, and a loose wire draws none.
name: Stalled and disconnected motors
body: isaac.yaml
steps:
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 700, right: -700}
  - wait: 500ms
  - let: {running: left.current, unloaded: cell.voltage}
  - fault: {on: left, do: stall}
  - expect: {that: left.rpm == 0 and left.current > 3 * running and cell.voltage < unloaded, within: 100ms, for: 500ms}
  - clear: stall
  - expect: {that: left.rpm > 100, within: 500ms}
  - fault: {on: left, do: disconnected}
  - expect: {that: left.current == 0 and abs(left.rpm) < 20, within: 2s}
