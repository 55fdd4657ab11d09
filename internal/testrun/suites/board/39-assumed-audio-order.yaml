# Section 2.8, assumed: the text gives ERR 6 only for skills. The samples are silence.
name: An audio chunk out of order gets ERR 6
body: isaac.yaml
needs: speaker
steps:
  - send: {type: CMD_AUDIO_PLAY, chunk_idx: 0, total: 3, pcm: 256}
  - send: {type: CMD_AUDIO_PLAY, chunk_idx: 2, total: 3, pcm: 256}
  - expect: {frame: {type: ERR, dir: to_host, code: BAD_CHUNK}, within: 3s}
