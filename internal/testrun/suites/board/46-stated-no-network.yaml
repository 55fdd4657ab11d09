# Section 2.9, stated.
name: A board with no network answers PROVISION with ERR 8
body: arm.yaml
needs: [no network, since 1.1]
steps:
  - send: {type: PROVISION, payload: "01"}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}, within: 3s}
