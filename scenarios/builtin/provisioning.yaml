# A new robot is given its network over USB, and loses it to A and B.
name: Provisioning
body: isaac.yaml
transport: [usb, mqtt]
unprovisioned: true                               # off MQTT while it has no configuration
steps:
  - send: {type: PROVISION, cbor: {ssid: home}}
  - expect: {frame: {type: PROVISION_ACK, status: BAD_CONFIG, text: api_base}}
  - fault: {on: head, do: store_failure, for: 1s}
  - send: &network {type: PROVISION, cbor: {ssid: home, psk: correct horse, api_base: "http://192.0.2.1"}}
  - expect: {frame: {type: PROVISION_ACK, status: STORE_FAILED}}
  - expect: {that: not provisioned and not mqtt.connected, for: 1s}
  - send: *network
  - expect: {frame: {type: PROVISION_ACK, status: STORED}}
  - expect: {that: mqtt.acknowledged, within: 1s}
  - hold: [a, b]
  - expect: {that: provisioned, for: 4900ms}
  - expect: {that: not provisioned and not mqtt.connected, within: 200ms}
