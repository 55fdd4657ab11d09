package faults

import "time"

// boardKinds are the faults of a board.
var boardKinds = []*Kind{
	kindOf[reboot](), kindOf[brownout](), kindOf[hang](), kindOf[clockSkew](), kindOf[clockWrap](),
	kindOf[storeFailure](), kindOf[wrongHash](), kindOf[protoVer](),
}

// BoardState is what faults hold on one board.
type BoardState struct {
	Off           bool
	Unpowered     bool // it is off, and so is its USB port
	Hung          bool
	StoreIsBroken bool
	ClockRate     float64
	TrueHash      *[32]byte // the body's, which no fault changes
	// BodyHash and ProtoVer, if not nil, replace the true ones in HELLO.
	BodyHash *[32]byte
	ProtoVer *int
}

type reboot struct{}

func (*reboot) define() Kind {
	return Kind{
		Name: "reboot", On: Board, Lasts: 200 * time.Millisecond, silences: true,
		Doc: "The board is off for the time of `for`, and boots afresh. Its serial port stays; its MQTT session and BLE connection go.",
	}
}

func (*reboot) changeBoard(b *BoardState) { b.Off = true }

// BrownoutWarning is what a board logs after a brownout.
const BrownoutWarning = "reset by a brownout"

type brownout struct{}

func (*brownout) define() Kind {
	return Kind{
		Name: "brownout", On: Board, Lasts: 500 * time.Millisecond, silences: true,
		Doc: "As `reboot`, but the serial port goes too, and the board reports the cause in a LOG warning once it is acknowledged.",
	}
}

func (*brownout) changeBoard(b *BoardState) { b.Unpowered = true }
func (*brownout) End(r Robot, on Target)    { r.WarnAtBoot(on.Index, BrownoutWarning) }

type hang struct{}

func (*hang) define() Kind {
	return Kind{
		Name: "hang", On: Board, silences: true,
		Doc: "The firmware stops: input is lost, nothing is sent, and the actuators keep running with no safety stop.",
	}
}

func (*hang) changeBoard(b *BoardState) { b.Hung = true }

type clockSkew struct{ by float64 }

func (f *clockSkew) define() Kind {
	return Kind{Name: "clock_skew", On: Board, Doc: "The board's clock, and so its t_ms, rates and timers, runs fast or slow.", Params: []Param{
		{Name: "by", field: &f.by, Unit: "%", Min: -0.9, Max: 9, Default: Required, Doc: "positive is fast"},
	}}
}

func (f *clockSkew) changeBoard(b *BoardState) { b.ClockRate *= 1 + f.by }

type clockWrap struct{ in time.Duration }

func (f *clockWrap) define() Kind {
	return Kind{Name: "clock_wrap", On: Board, Instant: true, Doc: "t_ms jumps to just before 2^32, until the next boot.", Params: []Param{
		{Name: "in", field: &f.in, Unit: "s", Max: 24 * hour, Default: "1s", Doc: "the time left until it wraps"},
	}}
}

func (f *clockWrap) Begin(r Robot, on Target) { r.WrapClockIn(on.Index, f.in) }

type storeFailure struct{}

func (*storeFailure) define() Kind {
	return Kind{
		Name: "store_failure", On: Board,
		Doc: "The primary's non-volatile memory fails: nothing is stored, PROVISION gets STORE_FAILED, and a challenge NO_IDENTITY.",
		checkTarget: func(r *reader) bool {
			return r.Index == 0 || r.refuse("only the primary board stores anything, so a fault on %s would do nothing", r.On)
		},
	}
}

func (*storeFailure) changeBoard(b *BoardState) { b.StoreIsBroken = true }

type wrongHash struct {
	hash     []byte
	onlyByte *int
}

func (f *wrongHash) define() Kind {
	return Kind{Name: "wrong_hash", On: Board, AltersHello: true, Doc: "HELLO carries another body hash. Add a `reboot` to have one sent.", Params: []Param{
		{Name: "hash", field: &f.hash, Unit: Bytes, Min: 32, Max: 32, Doc: "by default, the true one inverted"},
		{Name: "byte", field: &f.onlyByte, Unit: Whole, Max: 31, Doc: "only this byte of it is sent, counting from 0; the rest are the true ones"},
	}}
}

func (f *wrongHash) changeBoard(b *BoardState) {
	b.BodyHash = new(*b.TrueHash)
	for i, right := range b.TrueHash {
		switch {
		case f.onlyByte != nil && *f.onlyByte != i:
		case f.hash != nil:
			b.BodyHash[i] = f.hash[i]
		default:
			b.BodyHash[i] = ^right
		}
	}
}

type protoVer struct{ version int }

func (f *protoVer) define() Kind {
	return Kind{Name: "proto_ver", On: Board, AltersHello: true, Doc: "HELLO carries another protocol version.", Params: []Param{
		{Name: "version", field: &f.version, Unit: Whole, Max: 255, Default: "2", Doc: "the version"},
	}}
}

func (f *protoVer) changeBoard(b *BoardState) { b.ProtoVer = new(f.version) }
