# The wire profile: everything about the Isaac protocol that isaac-sim had to
# assume. What the protocol text states is fixed in code and is not here.
#
# To match a real header, copy the entries that differ into a file and pass it
# with --profile or ISAAC_SIM_PROFILE. Entries that you leave out keep these
# values. An entry set to null does not exist: it is never sent, and is unknown
# when received. `isaac-sim check --frames FILE` tries a profile on real frames.

# The type byte of each message.
types:
  HELLO: 0x01
  HELLO_ACK: 0x02
  PING: 0x03
  PONG: 0x04
  CMD_ACTUATOR: 0x10
  CMD_STOP: 0x11
  CMD_MODE: 0x12
  CMD_DISPLAY: 0x13
  CMD_AUDIO_PLAY: 0x14
  SENSE: 0x20
  ENC: 0x21
  EVENT: 0x22
  AUDIO_IN: 0x23
  CAL_GET: 0x30 # that this type exists is itself assumed
  CAL_SET: 0x31
  CAL_DATA: 0x32
  SKILL_LOAD: 0x40
  SKILL_STATUS: 0x41
  PAIR_CHALLENGE: 0x50
  PAIR_RESULT: 0x51
  PROVISION: 0x52
  PROVISION_ACK: 0x53
  LOG: 0x70
  NACK: 0x7E
  ERR: 0x7F

# Payloads, in wire order. The layouts of CAL_SET, CAL_DATA, PAIR_* and
# PROVISION* are stated, so they cannot be changed.
#   integers   u8 i8 u16 i16 u32 i32 u64 i64
#   fixed      "char[16] name", "bytes[32] name", "pad[2]" (brackets need quotes)
#   varying    "char[] name", bytes name, pcm16 pcm, {entries: [...]}
# A varying field runs to the end of the payload unless a count comes before it.
# A field that a layout leaves out is not sent, and reads as zero.
layouts:
  HELLO: [u8 proto_ver, "bytes[32] body_hash", "char[16] board_id", u32 fw_crc, u8 hw_rev, u8 hw_variant] # hw_* from revision 1.2
  HELLO_ACK: [u8 proto_ver, u32 host_time_ms]
  PING: [u32 t_ms]
  PONG: [u32 t_ms] # echoed from the PING
  CMD_ACTUATOR: [u8 count, {entries: [u8 actuator_idx, i16 value]}]
  CMD_STOP: []
  CMD_MODE: [u8 mode]
  CMD_DISPLAY: [u8 op, bytes args]
  CMD_AUDIO_PLAY: [u16 chunk_idx, u16 total, pcm16 pcm]
  SENSE: [u32 t_ms, u8 count, {entries: [u8 sensor_idx, u8 kind, value]}]
  ENC: [u32 t_ms, u8 count, {entries: [u8 actuator_idx, i32 ticks]}] # ticks since boot
  EVENT: [u8 event_id, bytes args]
  AUDIO_IN: [u16 chunk_idx, pcm16 pcm]
  CAL_GET: []
  SKILL_LOAD: [u16 chunk_idx, u16 total, bytes data]
  SKILL_STATUS: [u8 state, u16 skill_crc]
  LOG: [u8 level, "char[] text"]
  NACK: [u8 seq]
  ERR: [u8 code, "char[] text"]

# ERR codes. Stated: 1 BAD_TYPE, 2 BAD_LENGTH, 4 wrong mode, 5 BUSY,
# 6 chunk out of order, 8 UNSUPPORTED.
errors:
  BAD_INDEX: 3
  INTERNAL: 7

# CMD_DISPLAY operations, and their args.
display_ops:
  FACE: 0 # u8 expression
  TEXT: 1 # UTF-8
  CLEAR: 2
  NOTIFY: 3 # u8 event_id, bytes args
  PAIR_PROMPT: 4
  BRIGHTNESS: 5 # u8

# The ids of EVENT and NOTIFY.
events:
  button_a: 0
  button_b: 1
  talk_start: 2
  talk_end: 3
  touch: 4
  tap: 5
  shake: 6
  pickup: 7
  tilt: 8
  low_battery: 9
  charging: 10
  charged: 11
  paired: 12
  reward: 13

# Bit numbers in a charger_state reading. Stated: 1 charging, 2 charged.
charger_bits:
  external_power: 0
  fault: 3

# How each SENSE kind is written: a type (an integer, f32 or f64), or
# {type, count, scale}, where scale is the value of one step, or a list of them.
sense_kinds:
  0: u16 # a raw level
  1: i32
  2: f32
  3: {type: f32, count: 6} # accel x, y, z in m/s², gyro x, y, z in rad/s; x forward, y left, z up
  4: u8 # 0 or 1

# What each sensor role reports. The kinds of the roles that give none here are
# stated. scale multiplies the reading; rate_hz overrides stream_hz.
sense_roles:
  motion: {}
  distance: {unit: m}
  line: {scale: 4095}
  light: {scale: 4095}
  button: {}
  touch: {}
  encoder: {}
  temperature: {unit: °C, rate_hz: 1}
  battery: {unit: V, rate_hz: 1}
  battery_soc: {kind: 2, unit: "%", rate_hz: 1}
  battery_current: {kind: 2, unit: A, rate_hz: 1} # positive on discharge
  battery_temperature: {kind: 2, unit: °C, rate_hz: 1}
  charger_state: {kind: 0, rate_hz: 1}

# How many times a second a board sends SENSE and ENC.
stream_hz: 50

# How often a board sends a PING of its own, such as 1s. With null, boards
# answer PING and send none.
board_ping: null

# How your body files spell our keys and values, such as
# {keys: {type: kind}, values: {dc: dc_motor}}.
body_aliases:
  keys: {}
  values: {}
