package faults

import "time"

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

// BrownoutWarning is what a board logs after a brownout.
const BrownoutWarning = "reset by a brownout"

// boardKinds are the faults of a board.
var boardKinds = []*Kind{
	{
		Name: "reboot", On: Board, Lasts: 200 * time.Millisecond, silences: true,
		Doc:    "The board is off for the time of `for`, and boots afresh. Its serial port stays; its MQTT session and BLE connection go.",
		define: func(e *Effect) { e.changeBoard = func(b *BoardState) { b.Off = true } },
	},
	{
		Name: "brownout", On: Board, Lasts: 500 * time.Millisecond, silences: true,
		Doc: "As `reboot`, but the serial port goes too, and the board reports the cause in a LOG warning once it is acknowledged.",
		define: func(e *Effect) {
			e.changeBoard = func(b *BoardState) { b.Unpowered = true }
			e.End = func(r Robot, on Target) { r.WarnAtBoot(on.Index, BrownoutWarning) }
		},
	},
	{
		Name: "hang", On: Board, silences: true,
		Doc:    "The firmware stops: input is lost, nothing is sent, and the actuators keep running with no safety stop.",
		define: func(e *Effect) { e.changeBoard = func(b *BoardState) { b.Hung = true } },
	},
	{Name: "clock_skew", On: Board, Doc: "The board's clock, and so its t_ms, rates and timers, runs fast or slow.", define: func(e *Effect) {
		by := param[float64](e, Param{Name: "by", Unit: "%", Min: -0.9, Max: 9, Default: Required, Doc: "positive is fast"})
		e.changeBoard = func(b *BoardState) { b.ClockRate *= 1 + *by }
	}},
	{Name: "clock_wrap", On: Board, Instant: true, Doc: "t_ms jumps to just before 2^32, until the next boot.", define: func(e *Effect) {
		in := param[time.Duration](e, Param{Name: "in", Unit: "s", Max: 24 * hour, Default: "1s", Doc: "the time left until it wraps"})
		e.Begin = func(r Robot, on Target) { r.WrapClockIn(on.Index, *in) }
	}},
	{
		Name: "store_failure", On: Board, checkTarget: checkStores,
		Doc:    "The primary's non-volatile memory fails: nothing is stored, PROVISION gets STORE_FAILED, and a challenge NO_IDENTITY.",
		define: func(e *Effect) { e.changeBoard = func(b *BoardState) { b.StoreIsBroken = true } },
	},
	{Name: "wrong_hash", On: Board, AltersHello: true, Doc: "HELLO carries another body hash. Add a `reboot` to have one sent.", define: func(e *Effect) {
		hash := param[[]byte](e, Param{Name: "hash", Unit: Bytes, Min: 32, Max: 32, Doc: "by default, the true one inverted"})
		only := param[int](e, Param{Name: "byte", Unit: Whole, Max: 31, Doc: "only this byte of it is sent, counting from 0; the rest are the true ones"})
		*only = -1 // unless it is given
		e.changeBoard = func(b *BoardState) {
			b.BodyHash = new(*b.TrueHash)
			for i, right := range b.TrueHash {
				switch {
				case *only >= 0 && *only != i:
				case *hash != nil:
					b.BodyHash[i] = (*hash)[i]
				default:
					b.BodyHash[i] = ^right
				}
			}
		}
	}},
	{Name: "proto_ver", On: Board, AltersHello: true, Doc: "HELLO carries another protocol version.", define: func(e *Effect) {
		version := param[int](e, Param{Name: "version", Unit: Whole, Max: 255, Default: "2", Doc: "the version"})
		e.changeBoard = func(b *BoardState) { b.ProtoVer = version }
	}},
}

func checkStores(r *reader) bool {
	return r.Index == 0 || r.refuse("only the primary board stores anything, so a fault on %s would do nothing", r.On)
}
