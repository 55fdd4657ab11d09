# Lose frames by type, by count, in bursts and by chance.
#
# Every fault that acts on frames takes these same filters.
name: Frames are lost as the filters say
body: isaac.yaml
steps:
  - expect: {frame: ENC, count: 50, for: 1s}      # `for` counts over the whole time
  - fault: {on: usb, do: drop, type: ENC, nth: 10}
  - expect: {frame: ENC, count: 49, for: 1s}
  - clear: drop
  - fault: {on: usb, do: drop, type: ENC, every: 5}
  - expect: {frame: ENC, count: 40, for: 1s}
  - clear: drop
  - fault: {on: usb, do: drop, type: ENC, nth: 3, burst: 20}
  - expect: {frame: ENC, count: 30, for: 1s}
  - clear: drop
  - fault: {on: usb, do: drop, type: [ENC, SENSE], rate: 20%, for: 10s}
  - expect: {frame: ENC, count: 350..450, for: 10s}
  - expect: {frame: ENC, count: 49..50, for: 1s}  # the fault has run out
