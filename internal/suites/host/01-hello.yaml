# Section 2.1. Both lengths of HELLO are offered, since each has its own check.
# The scaffold firmware, here and in the other checks, greets each link apart.
name: Acknowledges HELLO on each link
body: isaac.yaml
firmware: esp32-scaffold
start: boot
steps:
  - expect: {that: connected, within: host_timeout}
  - repeat:
      until: all_acknowledged
      within: host_timeout
      steps:
        - fault: {on: host, do: inject, frame: HELLO, optional: true}
        - wait: 250ms
