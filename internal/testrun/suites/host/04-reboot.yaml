# Section 2.1. The serial port stays open through a reboot.
name: Acknowledges HELLO again after each reboot
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - let: {began: time}
  - repeat:
      times: 2
      steps:
        - fault: {on: primary, do: reboot}
        - expect: {that: acknowledged, within: 5s}
  - fault: {on: host, do: drop, type: HELLO, optional: true} # as from a link that comes up late
  - wait: 300ms
  # A timer that gave those answers would fire again in as long as they took.
  - let: {quiet_until: time + (time - began)}
  - repeat:
      until: time > quiet_until
      within: 1 h
      steps:
        - assume: {no_frame: HELLO_ACK, for: 200ms}
          name: the host sends HELLO_ACK unasked, so one more shows nothing
