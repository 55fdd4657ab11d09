# Section 2.8, stated.
name: Plays a clip, and captures in chunks of 256 samples that a shorter one ends
body: isaac.yaml
needs: [speaker, microphone]
steps:
  - play: 160ms
  - expect: {that: speaker.played > 159ms, within: 1s}
  - press: {button: talk, for: 200ms}
  - expect: {frame: {type: AUDIO_IN, chunk_idx: 0, pcm: 256}}
  - expect: {frame: {type: AUDIO_IN, chunk_idx: 1, pcm: 256}}
  - expect: {frame: {type: AUDIO_IN, pcm: "< 256"}}
  - expect: {no_frame: AUDIO_IN, for: 1s}
