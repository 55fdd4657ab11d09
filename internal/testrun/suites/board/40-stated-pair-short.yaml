# Section 2.9, stated.
name: A challenge shorter than 114 bytes gets ERR 2
body: isaac.yaml
needs: [identity, since 1.1]
steps:
  - send: {type: PAIR_CHALLENGE, payload: "00"}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_LENGTH}, within: 3s}
