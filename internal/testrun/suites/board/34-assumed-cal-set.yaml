# Section 2.7, assumed. An empty map leaves a tree that is merged as it was.
name: CAL_SET is answered with CAL_DATA, or if it is no map with ERR 2
body: isaac.yaml
needs: store
steps:
  - send: {type: CAL_SET, cbor: {}}
  - expect: {frame: CAL_DATA, within: 3s}
  - send: {type: CAL_SET, payload: "01"}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_LENGTH}, within: 3s}
