# Section 3.1. A gap of 500 ms would stop a robot in teleop. Naming t_ms leaves out
# a PING that the board cannot read.
name: Pings every 250 ms
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - expect: {frame: {type: PING, dir: to_board, t_ms: ">= 0", count: 32}, within: 12s}
  # A host that pings only when a read returns stops here.
  - fault: {on: host, do: drop, dir: to_host, for: 700ms, optional: true}
  - wait: 1s
  - fault: {on: primary, do: reboot}
  - assume: {that: acknowledged, within: 5s}
    name: the host does not acknowledge HELLO after a reboot, so its pings cannot be followed through one
  - expect: {frame: {type: PING, dir: to_board}, count: ">= 4", for: 2s}
    name: it goes on pinging after a reboot
thresholds:
  - 200 <= ping_gap_ms.p50 <= 300
  - ping_gap_ms.max < 500
