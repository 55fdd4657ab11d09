# Section 3.3, stated.
name: Joins the pieces of a frame on BLE, and is provisioned there
body: isaac.yaml
transport: ble
needs: [network, since 1.1]
steps:
  - fault: {on: ble, do: split, dir: to_board, size: 20, gap: 8ms}
  - send: {type: PROVISION, cbor: {ssid: lab, psk: hunter22, api_base: "http://api.invalid"}}
  - expect: {frame: {type: PROVISION_ACK, status: STORED}}
