# A pairing challenge is rejected, left to time out, and at last consented to.
name: Pairing needs consent
body: isaac.yaml
transport: mqtt
steps:
  - send: &challenge
      type: PAIR_CHALLENGE
      robot_id: 0x1111111111111111111111111111111111111111111111111111111111111111
      owner: 0x2222222222222222222222222222222222222222
      chain_id: 1
      timeout_s: 2
  - expect: {that: display.prompt, within: 10ms}
  - send: *challenge                              # a second one, while the first waits
  - expect: {frame: {type: ERR, code: BUSY}}
  - press: a
  - expect: {frame: {type: PAIR_RESULT, status: REJECTED}}
  - send: *challenge
  - expect: {frame: {type: PAIR_RESULT, status: TIMEOUT}, within: 2s}
  - expect: not paired
  - send: *challenge
  - wait: 500ms
  - press: talk                                   # "auto_consent: true" does this for you
  - expect: {frame: {type: PAIR_RESULT, status: SIGNED}}
  - expect: {frame: {type: EVENT, event_id: paired}}
  - expect: {frame: HELLO}                        # a new session, under the robot id
  - expect: paired and not display.prompt
