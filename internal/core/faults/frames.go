package faults

import (
	"bytes"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// frameKinds are the faults of the frames on a link.
var frameKinds = []*Kind{
	{Name: "drop", On: Link, PerFrame: true, silences: true, Doc: "Frames are lost.", define: func(e *Effect) {
		e.Hit = func(w Wire, p Parcel) { w.Drop(p) }
	}},
	{Name: "corrupt", On: Link, PerFrame: true, silences: true, Doc: "Bits flip.", define: func(e *Effect) {
		bits := param[int](e, Param{Name: "bits", Unit: Whole, Min: 1, Max: 8, Default: "1", Doc: "how many in a frame"})
		in := param[string](e, Param{
			Name: "in", Unit: Choice, Default: "body", Doc: "where; `body` is all but the magic and the length",
			Choices: []string{"body", "magic", "length", "type", "seq", "payload", "crc", "any"},
		})
		e.Hit = func(w Wire, p Parcel) {
			from, to := region(*in, len(p.Data))
			damaged, random := bytes.Clone(p.Data), w.Random()
			for left := *bits; left > 0; {
				at, bit := from+random.IntN(to-from), byte(1)<<random.IntN(8)
				if (damaged[at]^p.Data[at])&bit == 0 {
					damaged[at] ^= bit
					left--
				}
			}
			p.Data = damaged
			w.Pass(p)
		}
	}},
	{Name: "truncate", On: Link, PerFrame: true, silences: true, Doc: "Frames lose their end.", define: func(e *Effect) {
		keep := param[int](e, keepParam)
		e.Hit = func(w Wire, p Parcel) { truncate(w, p, *keep) }
	}},
	{Name: "garbage", On: Link, PerFrame: true, AddsFrames: true, Doc: "Random bytes come before frames.", define: func(e *Effect) {
		size := param[int](e, Param{Name: "size", Unit: Whole, Min: 1, Max: 4096, Default: "16", Doc: "bytes each time"})
		e.Hit = func(w Wire, p Parcel) {
			junk, random := p, w.Random()
			junk.Data, junk.Typed, junk.Added, junk.ThenDown = make([]byte, *size), false, true, 0
			junk.Injected, junk.Late, junk.Origin = true, false, nil
			for at := range junk.Data {
				junk.Data[at] = byte(random.Uint32())
			}
			w.Pass(junk)
			w.Pass(p)
		}
	}},
	{Name: "duplicate", On: Link, PerFrame: true, AddsFrames: true, Doc: "Frames arrive more than once.", define: func(e *Effect) {
		copies := param[int](e, Param{Name: "copies", Unit: Whole, Min: 1, Max: 16, Default: "1", Doc: "extra copies"})
		e.Hit = func(w Wire, p Parcel) {
			w.Pass(p)
			p.Added = true
			for range *copies {
				w.Pass(p)
			}
		}
	}},
	{Name: "reorder", On: Link, PerFrame: true, Doc: "A frame is held back until the next has passed.", define: func(e *Effect) {
		hold := param[time.Duration](e, Param{Name: "hold", Unit: "s", Min: 1e-3, Max: hour, Default: "500ms", Doc: "the longest that it waits"})
		e.Hit = func(w Wire, p Parcel) { w.HoldForNext(p, *hold) }
	}},
	{Name: "delay", On: Link, PerFrame: true, Doc: "Frames arrive late, in their order; those not selected overtake them.", define: func(e *Effect) {
		by := param[time.Duration](e, Param{Name: "by", Unit: "s", Max: hour, Default: "100ms", Doc: "the delay"})
		jitter := param[time.Duration](e, Param{Name: "jitter", Unit: "s", Max: hour, Default: "0s", Doc: "up to this much more or less, evenly spread"})
		e.isTooSlow = func() bool { return *by+*jitter >= 2*protocol.PingInterval }
		e.Hit = func(w Wire, p Parcel) {
			w.Hold(p, max(0, *by-*jitter+time.Duration(w.Random().Int64N(2*int64(*jitter)+1))))
		}
	}},
	{Name: "throttle", On: Link, PerFrame: true, SlowsLine: true, Doc: "The line is slow, and drops what does not fit its buffer.", define: func(e *Effect) {
		to := param[float64](e, Param{Name: "to", Unit: "B/s", Min: 1, Max: large, Default: Required, Doc: "its speed, such as `2kB/s` or `9600baud`"})
		buffer := param[int](e, Param{Name: "buffer", Unit: Whole, Min: protocol.MaxFrame, Max: 1 << 20, Default: "4096", Doc: "bytes that can wait"})
		e.isTooSlow = func() bool { return *to < slowestLine }
		e.Hit = func(w Wire, p Parcel) {
			if p.BytesPerSecond == 0 || *to < p.BytesPerSecond {
				p.BytesPerSecond, p.Buffer = *to, *buffer
			}
			w.Pass(p)
		}
	}},
	{Name: "split", On: Link, PerFrame: true, SlowsLine: true, Doc: "Bytes trickle in. On MQTT each piece is a message.", define: func(e *Effect) {
		size := param[int](e, Param{Name: "size", Unit: Whole, Min: 1, Max: protocol.MaxFrame, Default: "1", Doc: "bytes in a piece"})
		gap := param[time.Duration](e, Param{Name: "gap", Unit: "s", Min: 1e-6, Max: 10, Default: "0.1ms", Doc: "between pieces"})
		e.Hit = func(w Wire, p Parcel) {
			p.PieceSize, p.PieceGap = *size, *gap
			w.Pass(p)
		}
	}},
}

// slowestLine is the speed, in bytes a second, below which telemetry starts to queue.
const slowestLine = 8000

// region returns the range of the named bytes, in a frame of the given size.
func region(name string, size int) (from, to int) {
	crcAt := size - (protocol.Overhead - protocol.HeaderSize)
	switch {
	case name == "any" || size < protocol.Overhead:
		return 0, size
	case name == "magic":
		return 0, 2
	case name == "length":
		return 2, 4
	case name == "type":
		return 4, 5
	case name == "seq":
		return 5, 6
	case name == "body":
		return 4, size
	case name == "payload" && size > protocol.Overhead:
		return protocol.HeaderSize, crcAt
	}
	return crcAt, size // the CRC also stands in for an empty payload
}

var keepParam = Param{Name: "keep", Unit: Whole, Min: 1, Max: protocol.MaxFrame - 1, Doc: "bytes that survive; random by default"}

// truncate passes on the first keep bytes of a parcel, or a random number if keep is 0.
func truncate(w Wire, p Parcel, keep int) {
	most := max(1, len(p.Data)-1)
	if keep == 0 {
		keep = 1 + w.Random().IntN(most)
	}
	p.Data = p.Data[:min(keep, most)]
	w.Pass(p)
}
