# Section 2.9, stated. The body may be wrong about the board, hence the allowance.
name: A board with no identity answers PAIR_CHALLENGE with ERR 8
body: rover.yaml
needs: [store, no identity, since 1.1]
steps:
  - send: {type: PAIR_CHALLENGE, timeout_s: 1}
  - expect: {frame: {type: ERR, dir: to_host, code: UNSUPPORTED}, within: 3s}
