# A board's clock runs fast, and then wraps at 2^32.
name: Clock skew and wrap
body: isaac.yaml
steps:
  - fault: {on: head, do: clock_skew, by: 10%, for: 2s}
  - expect: {frame: ENC, count: 109..110, for: 2s}
  - expect: 2199 <= t_ms <= 2201

  - fault: {on: head, do: clock_wrap, in: 300ms}
  - send: {type: CMD_MODE, mode: teleop}
  - drive: {left: 300}
  - expect: {frame: {type: ENC, t_ms: "> 4294967000"}}
  - expect: {frame: {type: ENC, t_ms: "< 50"}}
  - expect: {that: left.command == 300, for: 1s}  # the wrap trips no timer
