package protocol

import (
	"bytes"
	"time"
)

// Decoder cuts a byte stream into frames by the rules of section 1.2. Use one
// for each link. The zero value is ready to use.
//
//	d.Arrived(now)
//	for frame, rest := d.Next(data); frame != nil; frame, rest = d.Next(rest) {
//		if !frame.Intact() { … }
//	}
type Decoder struct {
	// Skipped, if it is not nil, is given the bytes that Next passes over and that Arrived discards.
	Skipped *bytes.Buffer

	partial []byte // the start of a frame that ended with the last input
	arrived time.Duration
}

// Next returns the next frame and the part of data after it. The frame is nil
// once data is used up, and is otherwise valid until the next call. A frame
// with a bad CRC is returned too, since the receiver must NACK it.
func (d *Decoder) Next(data []byte) (frame Frame, rest []byte) {
	for len(data) > 0 {
		if len(d.partial) == 0 {
			if size, ok := FrameSize(data); ok && size <= len(data) {
				return data[:size:size], data[size:]
			}
			start := bytes.IndexByte(data, Magic[0])
			if start < 0 {
				d.skip(data)
				break
			}
			if start > 0 {
				d.skip(data[:start])
				data = data[start:]
				continue
			}
		}
		size, ok := FrameSize(d.partial)
		if !ok {
			d.partial, data = append(d.partial, data[0]), data[1:]
			d.resynchronise()
			continue
		}
		taken := min(size-len(d.partial), len(data))
		d.partial, data = append(d.partial, data[:taken]...), data[taken:]
		if len(d.partial) == size {
			frame, d.partial = d.partial, d.partial[:0]
			return frame, data
		}
	}
	return nil, nil
}

// resynchronise drops leading bytes until what is held could begin a frame. An
// oversized length thus loses only its magic.
func (d *Decoder) resynchronise() {
	for len(d.partial) > 0 && !CouldBeginFrame(d.partial) {
		d.skip(d.partial[:1])
		d.partial = append(d.partial[:0], d.partial[1:]...)
	}
}

func (d *Decoder) skip(data []byte) {
	if d.Skipped != nil {
		d.Skipped.Write(data)
	}
}

// CouldBeginFrame reports whether data, which is not empty, starts as a frame
// does, as far as it goes.
func CouldBeginFrame(data []byte) bool {
	if len(data) >= lengthEnd {
		_, ok := FrameSize(data)
		return ok
	}
	return data[0] == Magic[0] && (len(data) == 1 || data[1] == Magic[1])
}

// Arrived notes the time, on any steady clock, of the bytes about to be
// decoded. It discards an unfinished frame that has had no bytes for
// PartialFrameTimeout, and returns how many bytes that was.
func (d *Decoder) Arrived(at time.Duration) (discarded int) {
	if at-d.arrived >= PartialFrameTimeout {
		discarded = len(d.partial)
		d.skip(d.partial)
		d.Reset()
	}
	d.arrived = at
	return discarded
}

// Reset discards an unfinished frame, as when a new session begins.
func (d *Decoder) Reset() { d.partial = d.partial[:0] }
