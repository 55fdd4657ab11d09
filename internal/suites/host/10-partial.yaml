# Section 1.2. The board falls silent in mid-frame; a host that kept the start
# would take the next HELLO for the rest of it. One that reopens a silent port
# has time for the board's own HELLO.
name: Discards a partial frame after 200 ms
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - assume: {frame: HELLO_ACK, within: 2s}
    name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
  - wait: 300ms # for any further answers
  - fault: {on: host, do: drop, dir: to_host, optional: true}
  - fault: {on: host, do: inject, bytes: a55a 2000 2107 0102}
  - wait: 700ms
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - clear: drop
  - expect: {frame: HELLO_ACK, within: 3s}
  - expect: {that: nacks_received == 0}
