package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// Input is a way in which frames are stored.
type Input uint8

// The kinds of input.
const (
	// Recording is frames.bin (section 5). Damage is an error.
	Recording Input = iota
	// Raw is the bytes of a link as they came. Damage is reported and passed over.
	Raw
)

const (
	blockSize = 64 << 10
	// headSize holds a torn frame and two whole ones.
	headSize = 3 * protocol.MaxFrame
)

// Item is one frame and where it was found.
type Item struct {
	Frame protocol.Frame
	Input Input

	// Of a Recording:
	HostTimeMs uint32
	Elapsed    time.Duration // since the first frame; it never wraps or goes back
	// Of a Raw capture, in bytes: where the frame starts, and how much was
	// skipped just before it.
	Offset, Skipped int64
	// SkippedBytes is the first of those, up to the size of a frame.
	SkippedBytes []byte
}

// Scan calls yield with each frame of source. The item is valid during the call.
func (in Input) Scan(source io.Reader, yield func(*Item)) (*Summary, error) {
	summary := &Summary{input: in}
	if in == Raw {
		return summary, scanRaw(source, summary, yield)
	}
	return summary, scanRecording(source, summary, yield)
}

func scanRecording(source io.Reader, summary *Summary, yield func(*Item)) error {
	start := &headKeeper{source: source}
	reader, item := protocol.NewRecordingReader(start), &Item{Input: Recording}
	var elapsed time.Duration
	for first := true; ; first = false {
		record, err := reader.Next()
		if err != nil {
			return explainEnd(err, start.head)
		}
		if !first {
			// A signed difference allows for the wrap, and for stamps a little out of order.
			elapsed += time.Duration(int32(record.HostTimeMs-item.HostTimeMs)) * time.Millisecond
		}
		summary.Duration = max(summary.Duration, elapsed)
		summary.Counts[record.Frame.ID()]++
		item.Frame, item.HostTimeMs, item.Elapsed = record.Frame, record.HostTimeMs, summary.Duration
		yield(item)
	}
}

func explainEnd(err error, head []byte) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	if _, invalid := errors.AsType[*protocol.InvalidRecordingError](err); invalid && looksRaw(head) {
		return fmt.Errorf("%w\nThis looks like a raw capture, which has no time stamps; read it with `isaac-sim decode --raw`", err)
	}
	return err
}

// looksRaw reports whether an intact frame starts where a time stamp should: at
// the very beginning, or straight after another frame.
func looksRaw(head []byte) bool {
	var decoder protocol.Decoder
	frame, rest := decoder.Next(head)
	for before := head; frame != nil; frame, rest = decoder.Next(rest) {
		if len(before) == len(frame)+len(rest) && frame.Intact() {
			return true
		}
		before = rest
	}
	return false
}

// headKeeper remembers the first bytes that pass through it.
type headKeeper struct {
	source io.Reader
	head   []byte
}

func (h *headKeeper) Read(buffer []byte) (int, error) {
	n, err := h.source.Read(buffer)
	h.head = append(h.head, buffer[:min(n, headSize-len(h.head))]...)
	return n, err
}

func scanRaw(source io.Reader, summary *Summary, yield func(*Item)) error {
	var skipped bytes.Buffer
	decoder := protocol.Decoder{Skipped: &skipped}
	var read, lastEnd int64
	block, item := make([]byte, blockSize), &Item{Input: Raw}
	for {
		n, err := source.Read(block)
		read += int64(n)
		for frame, rest := decoder.Next(block[:n]); frame != nil; frame, rest = decoder.Next(rest) {
			item.Frame, item.Offset = frame, read-int64(len(rest)+len(frame))
			item.Skipped, lastEnd = item.Offset-lastEnd, read-int64(len(rest))
			summary.Skipped += item.Skipped
			if frame.Intact() {
				summary.Counts[frame.ID()]++
			} else {
				summary.BadCRCs++
			}
			item.SkippedBytes = skipped.Bytes()[:min(skipped.Len(), protocol.MaxFrame)]
			yield(item)
			skipped.Reset()
		}
		skipped.Truncate(min(skipped.Len(), protocol.MaxFrame))
		if errors.Is(err, io.EOF) {
			summary.Skipped += read - lastEnd
			return nil
		} else if err != nil {
			return err
		}
	}
}
