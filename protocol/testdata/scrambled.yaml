# Changes every id, and reorders and resizes every layout that can change.
types:
  {HELLO: 0x81, HELLO_ACK: 0x01, PING: 0x02, PONG: 0x03, CMD_ACTUATOR: 0x90, CMD_STOP: 0x10, CMD_MODE: 0x11,
   CMD_DISPLAY: 0x93, CMD_AUDIO_PLAY: 0x94, SENSE: 0x21, ENC: 0x20, EVENT: 0xA5, AUDIO_IN: 0x5A, CAL_GET: 0xB0,
   CAL_SET: 0xB1, CAL_DATA: 0xB2, SKILL_LOAD: 0xC0, SKILL_STATUS: 0xC1, PAIR_CHALLENGE: 0xD0, PAIR_RESULT: 0xD1,
   PROVISION: 0xD2, PROVISION_ACK: 0xD3, LOG: 0x00, NACK: 0xFF, ERR: 0x7E}
layouts:
  HELLO: ["char[24] board_id", u16 proto_ver, u32 fw_crc, "pad[2]", "bytes[32] body_hash", u16 hw_variant, u8 hw_rev]
  HELLO_ACK: [u64 host_time_ms, u16 proto_ver]
  PING: [u8 pad, u64 t_ms]
  PONG: [u64 t_ms, u16 pad]
  CMD_ACTUATOR: [{entries: [i32 value, u16 actuator_idx]}]
  CMD_STOP: [pad]
  CMD_MODE: [u32 mode]
  CMD_DISPLAY: [u8 count, bytes args, u16 op]
  CMD_AUDIO_PLAY: [u32 total, u32 chunk_idx, u16 count, pcm16 pcm]
  SENSE: [u16 count, {entries: [u8 kind, value, pad, u16 sensor_idx]}, u32 t_ms]
  ENC: [u32 t_ms, {entries: [i16 ticks, u8 actuator_idx]}]
  EVENT: [u16 event_id, bytes args]
  AUDIO_IN: [u32 chunk_idx, pcm16]
  SKILL_LOAD: [u8 total, u8 chunk_idx, bytes data]
  SKILL_STATUS: [u16 skill_crc, u16 state]
  LOG: [u16 count, "char[] text", u8 level]
  NACK: [u16 seq]
  ERR: [u16 code, "char[] text"]
errors: {BAD_INDEX: 9}
events: {charging: 30, tap: null}
sense_kinds:
  0: i16
  2: f64
  3: {type: i16, count: 6, scale: [0.001953125, 0.001953125, 0.001953125, 0.015625, 0.015625, 0.015625]}
