# Sections 2.9 and 6, assumed: that revision 1.0 has neither type.
name: Revision 1.0 answers PROVISION and PAIR_CHALLENGE with ERR 1
body: isaac.yaml
revision: "1.0"
steps:
  - send: {type: PROVISION, payload: "01"}
  - send: {type: PAIR_CHALLENGE, payload: "00"}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_TYPE}, count: 2, within: 3s}
