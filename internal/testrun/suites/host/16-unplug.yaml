# Section 3.1: the port, or the MQTT session, really goes and returns. The text
# sets no time for coming back, so the host has as long as it had to start.
name: Comes back after an unplug
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - let: {began: time}
  - fault: {on: host, do: drop, type: HELLO, optional: true} # as from a link that comes up late
  - repeat:
      times: 2
      steps:
        - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
        - assume: {frame: HELLO_ACK, within: 2s}
          name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
        - wait: 300ms # for any further answers
  # A timer that gave those answers would fire again in as long as they took.
  - let: {quiet_until: time + (time - began)}
  - repeat:
      until: time > quiet_until
      within: 1 h
      steps:
        - assume: {no_frame: HELLO_ACK, for: 200ms}
          name: the host sends HELLO_ACK unasked, so one more shows nothing
  - clear: drop
  - repeat:
      times: 2
      steps:
        - fault: {on: host, do: disconnect, for: 1s}
        - wait: 1s
        - expect: {that: acknowledged, within: host_timeout}
        - expect: {frame: {type: PING, dir: to_board}, count: ">= 2", for: 1s}
          name: it pings in the new session
