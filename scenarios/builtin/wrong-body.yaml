# The board was built for another body file.
#
# A fault at 0 s is in place for the very first frame, and the first `expect`
# can read frames from power-on.
name: HELLO carries the wrong hash
body: isaac.yaml
faults:
  - {at: 0s, on: head, do: wrong_hash, hash: &other "0xbad0bad0bad0bad0bad0bad0bad0bad0bad0bad0bad0bad0bad0bad0bad0bad0"}
steps:
  - expect: {frame: {type: HELLO, board_id: head, body_hash: *other}}
