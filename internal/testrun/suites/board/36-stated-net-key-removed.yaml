# Sections 2.7 and 6, stated.
name: Revision 1.3 answers net and pairing in CAL_SET with ERR 2
body: isaac.yaml
revision: "1.3"
needs: store
steps:
  - send: {type: CAL_SET, cbor: {net: {}}}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_LENGTH}, within: 3s}
  - send: {type: CAL_SET, cbor: {pairing: {}}}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_LENGTH}, within: 3s}
