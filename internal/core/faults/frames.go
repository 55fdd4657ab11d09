package faults

import (
	"bytes"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// frameKinds are the faults of the frames on a link.
var frameKinds = []*Kind{
	kindOf[drop](), kindOf[corrupt](), kindOf[truncate](), kindOf[garbage](), kindOf[duplicate](),
	kindOf[reorder](), kindOf[delay](), kindOf[throttle](), kindOf[split](),
}

type drop struct{}

func (*drop) define() Kind {
	return Kind{Name: "drop", On: Link, PerFrame: true, silences: true, Doc: "Frames are lost."}
}

func (*drop) Hit(w Wire, _ Parcel) { w.Drop() }

type corrupt struct {
	bits int
	in   string
}

func (f *corrupt) define() Kind {
	return Kind{Name: "corrupt", On: Link, PerFrame: true, silences: true, Doc: "Bits flip.", Params: []Param{
		{Name: "bits", field: &f.bits, Unit: Whole, Min: 1, Max: 8, Default: "1", Doc: "how many in a frame"},
		{
			Name: "in", field: &f.in, Unit: Choice, Default: "body", Doc: "where; `body` is all but the magic and the length",
			Choices: []string{"body", "magic", "length", "type", "seq", "payload", "crc", "any"},
		},
	}}
}

func (f *corrupt) Hit(w Wire, p Parcel) {
	from, to := f.region(len(p.Data))
	damaged, random := bytes.Clone(p.Data), w.Random()
	for left := f.bits; left > 0; {
		at, bit := from+random.IntN(to-from), byte(1)<<random.IntN(8)
		if (damaged[at]^p.Data[at])&bit == 0 {
			damaged[at] ^= bit
			left--
		}
	}
	p.Data = damaged
	w.Pass(p)
}

// region returns the bytes that may be hit, in a frame of the given size.
func (f *corrupt) region(size int) (from, to int) {
	crcAt := size - (protocol.Overhead - protocol.HeaderSize)
	switch {
	case f.in == "any" || size < protocol.Overhead:
		return 0, size
	case f.in == "magic":
		return 0, 2
	case f.in == "length":
		return 2, 4
	case f.in == "type":
		return 4, 5
	case f.in == "seq":
		return 5, 6
	case f.in == "body":
		return 4, size
	case f.in == "payload" && size > protocol.Overhead:
		return protocol.HeaderSize, crcAt
	}
	return crcAt, size // the CRC also stands in for an empty payload
}

type truncate struct{ keep int } // 0 for a random number

func (f *truncate) define() Kind {
	return Kind{Name: "truncate", On: Link, PerFrame: true, silences: true, Doc: "Frames lose their end.", Params: []Param{f.keepParam()}}
}

func (f *truncate) keepParam() Param {
	return Param{Name: "keep", field: &f.keep, Unit: Whole, Min: 1, Max: protocol.MaxFrame - 1, Doc: "bytes that survive; random by default"}
}

func (f *truncate) Hit(w Wire, p Parcel) {
	keep, most := f.keep, max(1, len(p.Data)-1)
	if keep == 0 {
		keep = 1 + w.Random().IntN(most)
	}
	p.Data = p.Data[:min(keep, most)]
	w.Pass(p)
}

type garbage struct{ size int }

func (f *garbage) define() Kind {
	return Kind{Name: "garbage", On: Link, PerFrame: true, AddsFrames: true, Doc: "Random bytes come before frames.", Params: []Param{
		{Name: "size", field: &f.size, Unit: Whole, Min: 1, Max: 4096, Default: "16", Doc: "bytes each time"},
	}}
}

func (f *garbage) Hit(w Wire, p Parcel) {
	junk, random := p, w.Random()
	junk.Data, junk.Typed, junk.MadeUp, junk.ThenDown = make([]byte, f.size), false, true, 0
	for at := range junk.Data {
		junk.Data[at] = byte(random.Uint32())
	}
	w.Pass(junk)
	w.Pass(p)
}

type duplicate struct{ copies int }

func (f *duplicate) define() Kind {
	return Kind{Name: "duplicate", On: Link, PerFrame: true, AddsFrames: true, Doc: "Frames arrive more than once.", Params: []Param{
		{Name: "copies", field: &f.copies, Unit: Whole, Min: 1, Max: 16, Default: "1", Doc: "extra copies"},
	}}
}

func (f *duplicate) Hit(w Wire, p Parcel) {
	w.Pass(p)
	p.MadeUp = true
	for range f.copies {
		w.Pass(p)
	}
}

type reorder struct{ hold time.Duration }

func (f *reorder) define() Kind {
	return Kind{Name: "reorder", On: Link, PerFrame: true, Doc: "A frame is held back until the next has passed.", Params: []Param{
		{Name: "hold", field: &f.hold, Unit: "s", Min: 1e-3, Max: hour, Default: "500ms", Doc: "the longest that it waits"},
	}}
}

func (f *reorder) Hit(w Wire, p Parcel) { w.HoldForNext(p, f.hold) }

type delay struct{ by, jitter time.Duration }

func (f *delay) define() Kind {
	return Kind{Name: "delay", On: Link, PerFrame: true, Doc: "Frames arrive late, in their order; those not selected overtake them.", Params: []Param{
		{Name: "by", field: &f.by, Unit: "s", Max: hour, Default: "100ms", Doc: "the delay"},
		{Name: "jitter", field: &f.jitter, Unit: "s", Max: hour, Default: "0s", Doc: "up to this much more or less, evenly spread"},
	}}
}

func (f *delay) Hit(w Wire, p Parcel) {
	w.Hold(p, max(0, f.by-f.jitter+time.Duration(w.Random().Int64N(2*int64(f.jitter)+1))))
}

func (f *delay) isTooSlow() bool { return f.by+f.jitter >= 2*protocol.PingInterval }

type throttle struct {
	to     float64 // bytes a second
	buffer int
}

func (f *throttle) define() Kind {
	return Kind{Name: "throttle", On: Link, PerFrame: true, SlowsLine: true, Doc: "The line is slow, and drops what does not fit its buffer.", Params: []Param{
		{Name: "to", field: &f.to, Unit: "B/s", Min: 1, Max: large, Default: Required, Doc: "its speed, such as `2kB/s` or `9600baud`"},
		{Name: "buffer", field: &f.buffer, Unit: Whole, Min: protocol.MaxFrame, Max: 1 << 20, Default: "4096", Doc: "bytes that can wait"},
	}}
}

func (f *throttle) Hit(w Wire, p Parcel) {
	if p.BytesPerSecond == 0 || f.to < p.BytesPerSecond {
		p.BytesPerSecond, p.Buffer = f.to, f.buffer
	}
	w.Pass(p)
}

// slowestLine is the speed, in bytes a second, below which telemetry starts to queue.
const slowestLine = 8000

func (f *throttle) isTooSlow() bool { return f.to < slowestLine }

type split struct {
	size int
	gap  time.Duration
}

func (f *split) define() Kind {
	return Kind{Name: "split", On: Link, PerFrame: true, SlowsLine: true, Doc: "Bytes trickle in. On MQTT each piece is a message.", Params: []Param{
		{Name: "size", field: &f.size, Unit: Whole, Min: 1, Max: protocol.MaxFrame, Default: "1", Doc: "bytes in a piece"},
		{Name: "gap", field: &f.gap, Unit: "s", Min: 1e-6, Max: 10, Default: "0.1ms", Doc: "between pieces"},
	}}
}

func (f *split) Hit(w Wire, p Parcel) {
	p.PieceSize, p.PieceGap = f.size, f.gap
	w.Pass(p)
}
