# Section 2.9, stated. A press of talk in its one second would pair the board.
name: Computes the EIP-712 digest, is busy meanwhile, and times out unsigned
body: isaac.yaml
needs: [store, identity, since 1.1]
steps:
  - send:
      type: PAIR_CHALLENGE
      robot_id: "7780dc816502636b932305cebed043c2600c51f136ff1a2607576d93274e3788"
      owner: "101112131415161718191a1b1c1d1e1f20212223"
      chain_id: 1
      contract: "8182838485868788898a8b8c8d8e8f9091929394"
      timeout_s: 1
  - send: {type: PAIR_CHALLENGE, timeout_s: 1}
  - expect: {frame: {type: ERR, dir: to_host, code: BUSY}, within: 3s}
  - expect:
      frame: {type: PAIR_RESULT, status: TIMEOUT, digest: "81334b3572e8d7cc88fc1ec8452c068963375948574465aefba80d1ae9dd3c52"}
      within: 5s
