# Section 2.9, stated. The body has a radio and an identity, which this firmware does not use.
name: The Python scaffold answers PROVISION and PAIR_CHALLENGE with ERR 8
body: isaac.yaml
firmware: python-scaffold
needs: [store, since 1.1]
steps:
  - send: {type: PROVISION, payload: "01"}
  - send: {type: PAIR_CHALLENGE, timeout_s: 1}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}, count: 2, within: 3s}
