# What every host here must pass: it drives, and drives again after it has lost its link.
body: isaac.yaml
steps:
  - expect: {that: left.command > 0, within: 1s}
  - wait: 2s
  - fault: {on: host, do: disconnect, for: 700ms}
  - expect: {that: left.command == 0, within: 600ms}
  - expect: {that: acknowledged and left.command > 0, within: 8s}
  - expect: {that: left.command > 0, for: 2s}
