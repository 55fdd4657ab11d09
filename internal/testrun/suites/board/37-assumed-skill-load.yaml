# Sections 1.1 and 2.8, assumed: that chunk 0 starts a new load, that each chunk gives
# the total, and that {"rules":[]} is a bundle. It replaces a stored one.
name: Answers each chunk with SKILL_STATUS, and one out of order with ERR 6
body: isaac.yaml
needs: store
steps:
  - send: {type: SKILL_LOAD, chunk_idx: 0, total: 3, data: {text: '{"rules"'}}
  - expect: {frame: {type: SKILL_STATUS, state: loading}, within: 3s}
  - send: {type: SKILL_LOAD, chunk_idx: 2, total: 3, data: {text: "}"}}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_CHUNK}, within: 3s}
  - send: {type: SKILL_LOAD, chunk_idx: 0, total: 2, data: {text: '{"rules"'}}
  - expect: {frame: {type: SKILL_STATUS, state: loading}, within: 3s}
  - send: {type: SKILL_LOAD, chunk_idx: 1, total: 2, data: {text: ":[]}"}}
  - expect: {frame: {type: SKILL_STATUS, skill_crc: 0x65F6}, within: 3s}
