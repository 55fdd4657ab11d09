# The connection drops while PROVISION is half written.
name: Half a PROVISION stores nothing, and a second try works
body: isaac.yaml
transport: ble
steps:
  - fault: {on: ble, do: disconnect_mid_frame, type: PROVISION, nth: 1, keep: 20, down: 500ms}
  - send: {type: PROVISION, cbor: {ssid: workshop, api_base: "https://api.example.com"}}
  - expect: {no_frame: PROVISION_ACK, for: 400ms}
  - expect: not ble.connected and not provisioned
  - expect: {that: ble.acknowledged, within: 150ms}
  - send: {type: PROVISION, cbor: {ssid: workshop, api_base: "https://api.example.com"}}
  - expect: {frame: {type: PROVISION_ACK, status: stored}, within: 1s}
thresholds:
  - reconnects == 1
