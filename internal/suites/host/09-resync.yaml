# Section 1.2, steps 1 and 2: stray bytes, half a magic, and an oversized length
# that ends in the first byte of the real frame.
name: Finds the next frame after garbage
body: isaac.yaml
firmware: esp32-scaffold
steps:
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - assume: {frame: HELLO_ACK, within: 2s}
    name: the host does not answer a repeated HELLO, which is how this check sees that it is listening
  - fault: {on: host, do: inject, bytes: 00 ff 5a a5 01 a55a ffff a5}
  - fault: {on: host, do: inject, frame: {type: HELLO, hw_rev: 1}}
  - expect: {frame: HELLO_ACK, within: 2s}
