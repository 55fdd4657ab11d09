# Sections 1.1 and 5, stated. A board writes no recording, but one is valid only
# if every CRC is right, and readable only if each type implies its direction.
name: Sends only frames that a recording can hold
body: isaac.yaml
steps:
  - send: PING
  - expect: {frame: {dir: to_host}, count: 4, within: 5s}
  - wait: 500ms
  - expect: host.unreadable == 0
