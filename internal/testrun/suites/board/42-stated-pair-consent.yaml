# Section 2.9, stated.
name: A rejects a challenge, and talk signs it
body: isaac.yaml
needs: [identity, since 1.1]
steps:
  - send: PAIR_CHALLENGE
  - expect: {that: display.prompt, within: 100ms}
  - press: a
  - expect: {frame: {type: PAIR_RESULT, status: REJECTED}}
  - expect: not paired
  - send: PAIR_CHALLENGE
  - press: talk
  - expect: {frame: {type: PAIR_RESULT, status: SIGNED, length: 118}}
  - expect: {frame: {type: EVENT, event_id: paired, args: []}}
  - expect: paired
