# Section 2.9, stated. It is kept from a real board, whose network it would replace.
name: PROVISION is checked, stored and acknowledged, and A with B erases it
body: isaac.yaml
needs: [network, since 1.1]
steps:
  - send: {type: PROVISION, cbor: {api_base: "http://api.invalid"}}
  - expect: {frame: {type: PROVISION_ACK, status: BAD_CONFIG, text: ssid}}
  - send: {type: PROVISION, cbor: {ssid: lab, api_base: 7}}
  - expect: {frame: {type: PROVISION_ACK, status: BAD_CONFIG, text: api_base}}
  - fault: {on: primary, do: store_failure}
  - send: &good {type: PROVISION, cbor: {ssid: lab, psk: hunter22, api_base: "http://api.invalid", later: 1}}
  - expect: {frame: {type: PROVISION_ACK, status: STORE_FAILED}}
  - expect: not provisioned
  - clear: all
  - send: *good
  - expect: {frame: {type: PROVISION_ACK, status: STORED}, within: 1s}
  - hold: [a, b]
  - expect: {that: provisioned, for: 4900ms}
  - expect: {that: not provisioned, within: 200ms}
never:
  - frame: {type: LOG, text: hunter22}
