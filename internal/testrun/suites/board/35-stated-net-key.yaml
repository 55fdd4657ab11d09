# Section 2.7, stated. It is kept from a real board, whose network it would replace.
name: Revision 1.2 takes net in CAL_SET, and never echoes it
body: isaac.yaml
revision: "1.2"
needs: network
steps:
  - send: {type: CAL_SET, cbor: {net: {ssid: lab, psk: hunter22, api_base: "http://api.invalid"}}}
  - expect: {that: provisioned, within: 1s}
  - expect: {that: acknowledged, within: 2s}
  - send: CAL_GET
  - expect: {frame: {type: CAL_DATA, cbor: {net: null}}}
