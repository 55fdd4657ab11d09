# Section 2.1. The serial port stays open through a reboot.
name: Acknowledges HELLO again after each reboot
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - repeat:
      times: 2
      steps:
        - fault: {on: primary, do: reboot}
        - expect: {that: acknowledged, within: 5s}
