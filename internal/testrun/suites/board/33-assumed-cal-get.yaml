# Section 2.7, assumed: that there is a request for CAL_DATA.
name: CAL_GET is answered with a CBOR map that has no net
body: isaac.yaml
steps:
  - send: CAL_GET
  - expect: {frame: {type: CAL_DATA, cbor: {net: null}}, within: 3s}
