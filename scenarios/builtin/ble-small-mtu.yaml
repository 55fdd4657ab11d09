# Some phones agree on an MTU of only 23, so a frame takes many notifications.
name: Pairing works at the smallest MTU
body: isaac.yaml
transport: ble
steps:
  - fault: {on: ble, do: small_mtu, mtu: 23}
  - expect: {that: ble.acknowledged and ble.mtu == 23, within: 100ms}
  - send: {type: PAIR_CHALLENGE, timeout_s: 10}
  - wait: 50ms
  - let: {before: ble.notifications}
  - press: talk
  - expect: {frame: {type: PAIR_RESULT, status: signed}, within: 150ms}
  - expect: ble.notifications - before >= 7       # 126 bytes, 20 at a time
