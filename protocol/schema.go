package protocol

// schema holds the facts about a message type that no profile can change.
type schema struct {
	name      string
	direction Direction
	create    func() Message
	fields    []*Field
	// layout is set where the protocol text states it; a profile gives the others.
	layout []string
}

func describe[S any, M interface {
	*S
	Message
}](name string, direction Direction, fields ...*Field) schema {
	return schema{name: name, direction: direction, fields: fields, create: func() Message { return M(new(S)) }}
}

func (s schema) statedAs(layout ...string) schema {
	s.layout = layout
	return s
}

var schemas = [typeCount]schema{
	TypeHello: describe[Hello]("HELLO", ToHost,
		number("proto_ver", func(m *Hello) *int { return &m.ProtoVer }),
		array("body_hash", 32, func(m *Hello) []byte { return m.BodyHash[:] }),
		text("board_id", func(m *Hello) *string { return &m.BoardID }),
		counter("fw_crc", func(m *Hello) *uint32 { return &m.FirmwareCRC }),
		number("hw_rev", func(m *Hello) *int { return &m.HardwareRev }).optional(),
		number("hw_variant", func(m *Hello) *int { return &m.HardwareVariant }).optional()),
	TypeHelloAck: describe[HelloAck]("HELLO_ACK", ToBoard,
		number("proto_ver", func(m *HelloAck) *int { return &m.ProtoVer }),
		counter("host_time_ms", func(m *HelloAck) *uint32 { return &m.HostTimeMs })),
	TypePing: describe[Ping]("PING", Both,
		counter("t_ms", func(m *Ping) *uint32 { return &m.TimeMs })),
	TypePong: describe[Pong]("PONG", Both,
		counter("t_ms", func(m *Pong) *uint32 { return &m.TimeMs })),
	TypeCmdActuator: describe[CmdActuator]("CMD_ACTUATOR", ToBoard,
		&Field{
			Name: "entries", Class: ClassEntries, valueName: "value",
			Entries: func(m Message) *[]Entry { return &m.(*CmdActuator).Entries },
		}),
	TypeCmdStop: describe[CmdStop]("CMD_STOP", ToBoard),
	TypeCmdMode: describe[CmdMode]("CMD_MODE", ToBoard,
		number("mode", func(m *CmdMode) *Mode { return &m.Mode }).namedBy(stated(Modes))),
	TypeCmdDisplay: describe[CmdDisplay]("CMD_DISPLAY", ToBoard,
		number("op", func(m *CmdDisplay) *int { return &m.Op }).namedBy(func(p *Profile) *Table { return p.DisplayOps }),
		blob("args", ClassBytes, func(m *CmdDisplay) *[]byte { return &m.Args })),
	TypeCmdAudioPlay: describe[CmdAudioPlay]("CMD_AUDIO_PLAY", ToBoard,
		counter("chunk_idx", func(m *CmdAudioPlay) *int { return &m.Chunk }),
		number("total", func(m *CmdAudioPlay) *int { return &m.Total }),
		audio(func(m *CmdAudioPlay) *[]int16 { return &m.PCM })),
	TypeSense: describe[Sense]("SENSE", ToHost,
		counter("t_ms", func(m *Sense) *uint32 { return &m.TimeMs }),
		&Field{
			Name: "readings", Class: ClassReadings, valueName: "value",
			Readings: func(m Message) *[]Reading { return &m.(*Sense).Readings },
		}),
	TypeEnc: describe[Enc]("ENC", ToHost,
		counter("t_ms", func(m *Enc) *uint32 { return &m.TimeMs }),
		&Field{
			Name: "entries", Class: ClassEntries, valueName: "ticks", Wraps: true,
			Entries: func(m Message) *[]Entry { return &m.(*Enc).Entries },
		}),
	TypeEvent: describe[Event]("EVENT", ToHost,
		number("event_id", func(m *Event) *int { return &m.ID }).namedBy(func(p *Profile) *Table { return p.Events }),
		blob("args", ClassBytes, func(m *Event) *[]byte { return &m.Args })),
	TypeAudioIn: describe[AudioIn]("AUDIO_IN", ToHost,
		counter("chunk_idx", func(m *AudioIn) *int { return &m.Chunk }),
		audio(func(m *AudioIn) *[]int16 { return &m.PCM })),
	TypeCalGet: describe[CalGet]("CAL_GET", ToBoard),
	TypeCalSet: describe[CalSet]("CAL_SET", ToBoard,
		blob("cbor", ClassCBOR, func(m *CalSet) *[]byte { return &m.CBOR }),
	).statedAs("bytes cbor"),
	TypeCalData: describe[CalData]("CAL_DATA", ToHost,
		blob("cbor", ClassCBOR, func(m *CalData) *[]byte { return &m.CBOR }),
	).statedAs("bytes cbor"),
	TypeSkillLoad: describe[SkillLoad]("SKILL_LOAD", ToBoard,
		number("chunk_idx", func(m *SkillLoad) *int { return &m.Chunk }),
		number("total", func(m *SkillLoad) *int { return &m.Total }),
		blob("data", ClassBytes, func(m *SkillLoad) *[]byte { return &m.Data })),
	TypeSkillStatus: describe[SkillStatus]("SKILL_STATUS", ToHost,
		number("state", func(m *SkillStatus) *SkillState { return &m.State }).namedBy(stated(SkillStates)),
		counter("skill_crc", func(m *SkillStatus) *uint16 { return &m.CRC })),
	TypePairChallenge: describe[PairChallenge]("PAIR_CHALLENGE", ToBoard,
		array("robot_id", 32, func(m *PairChallenge) []byte { return m.RobotID[:] }),
		array("owner", 20, func(m *PairChallenge) []byte { return m.Owner[:] }),
		array("nonce", 32, func(m *PairChallenge) []byte { return m.Nonce[:] }),
		counter("chain_id", func(m *PairChallenge) *uint64 { return &m.ChainID }),
		array("contract", 20, func(m *PairChallenge) []byte { return m.Contract[:] }),
		number("timeout_s", func(m *PairChallenge) *int { return &m.TimeoutS }),
	).statedAs("bytes[32] robot_id", "bytes[20] owner", "bytes[32] nonce", "u64 chain_id", "bytes[20] contract", "u16 timeout_s"),
	TypePairResult: describe[PairResult]("PAIR_RESULT", ToHost,
		array("device_key", 20, func(m *PairResult) []byte { return m.DeviceKey[:] }),
		array("signature", 65, func(m *PairResult) []byte { return m.Signature[:] }),
		array("digest", 32, func(m *PairResult) []byte { return m.Digest[:] }),
		number("status", func(m *PairResult) *PairStatus { return &m.Status }).namedBy(stated(PairStatuses)),
	).statedAs("bytes[20] device_key", "bytes[65] signature", "bytes[32] digest", "u8 status"),
	TypeProvision: describe[Provision]("PROVISION", ToBoard,
		blob("cbor", ClassCBOR, func(m *Provision) *[]byte { return &m.CBOR }),
	).statedAs("bytes cbor"),
	TypeProvisionAck: describe[ProvisionAck]("PROVISION_ACK", ToHost,
		number("status", func(m *ProvisionAck) *ProvisionStatus { return &m.Status }).namedBy(stated(ProvisionStatuses)),
		text("text", func(m *ProvisionAck) *string { return &m.Text }),
	).statedAs("u8 status", "char[] text"),
	TypeLog: describe[Log]("LOG", ToHost,
		number("level", func(m *Log) *LogLevel { return &m.Level }).namedBy(stated(LogLevels)),
		text("text", func(m *Log) *string { return &m.Text })),
	TypeNack: describe[Nack]("NACK", Both,
		counter("seq", func(m *Nack) *byte { return &m.Seq })),
	TypeErr: describe[Err]("ERR", Both,
		number("code", func(m *Err) *int { return &m.Code }).namedBy(func(p *Profile) *Table { return p.Errors }),
		text("text", func(m *Err) *string { return &m.Text })),
}
