# Section 2.9, stated.
name: A PROVISION that is no map gets one BAD_CONFIG that says so
body: isaac.yaml
needs: [network, since 1.1]
steps:
  - send: {type: PROVISION, payload: "01"}
  - expect: {frame: {type: PROVISION_ACK, status: BAD_CONFIG, text: map}, within: 3s}
  - expect: {no_frame: PROVISION_ACK, for: 200ms}
