# A clip plays in real time, another runs dry on a slow line, and talk captures.
name: Playback, an underrun and a capture
body: isaac.yaml
steps:
  - play: 500ms
  - expect: {that: speaker.playing, within: 10ms, for: 480ms}
  - expect: {that: not speaker.playing, within: 50ms}
  - expect: speaker.played == 500ms and speaker.underruns == 0
  - fault: {on: usb, do: throttle, dir: to_board, to: 16kB/s, buffer: 65536, for: 2s}   # half of what audio needs
  - play: 500ms
  - expect: {frame: {type: LOG, level: warn, text: underrun}}
  - wait: 2s
  - hold: talk
  - expect: {frame: {type: AUDIO_IN, pcm: 256}, count: 62, for: 1s}
  - release: talk
  - expect: {frame: {type: AUDIO_IN, chunk_idx: 62, pcm: 128}}   # a short chunk ends the capture
  - expect: not microphone.capturing
