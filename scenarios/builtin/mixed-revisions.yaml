# One fleet runs three revisions of the protocol, and the host must serve them all.
name: A fleet of mixed revisions
body:
  - {extends: isaac.yaml, name: oldest, sim: {boards: {head: {revision: "1.0"}}}}
  - {extends: isaac.yaml, name: current}
  - {extends: isaac.yaml, name: newest, sim: {boards: {head: {revision: "1.3"}}}}
count: 10                                         # of each
transport: mqtt
steps:
  - expect: {frame: {type: HELLO, length: "< 55"}, robots: oldest-0}
  - expect: {frame: {type: HELLO, length: 55}, robots: [current-0, newest-0]}
  - expect: {that: mqtt.acknowledged, for: 2s}
thresholds:
  - errs_received + nacks_received == 0
