package helper

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const (
	// maxQueuedFrames holds a full capture queue, and the reports around it.
	maxQueuedFrames = 256
	// flushGrace is how long a stopped helper waits for its host to read.
	flushGrace = time.Second
)

// frameWriter writes frames in order, so that a host that stops reading does not stop the clock.
type frameWriter struct {
	ctx     context.Context
	queue   chan queued
	spare   chan []byte
	flushed chan struct{}
	// audio counts the Audio frames that are not yet written.
	audio atomic.Int32
}

type queued struct {
	data    []byte
	isAudio bool
}

// newFrameWriter calls broken once out can no longer be written.
func newFrameWriter(ctx context.Context, out io.Writer, broken func()) *frameWriter {
	w := &frameWriter{ctx: ctx, queue: make(chan queued, maxQueuedFrames), spare: make(chan []byte, maxQueuedFrames), flushed: make(chan struct{})}
	go func() {
		defer close(w.flushed)
		for item := range w.queue {
			if _, err := out.Write(item.data); err != nil {
				broken()
			}
			if item.isAudio {
				w.audio.Add(-1)
				w.spare <- item.data
			}
		}
	}()
	return w
}

func (w *frameWriter) put(item queued) {
	if len(w.queue) < cap(w.queue) {
		w.queue <- item // also after a stop, for the last reports
		return
	}
	select {
	case w.queue <- item:
	case <-w.ctx.Done():
	}
}

func (w *frameWriter) send(t cpv1.Type, message cpv1.Message) {
	data, _ := cpv1.AppendMessage(nil, t, message) // our messages are short and plain
	w.put(queued{data: data})
}

func (w *frameWriter) sendAudio(audio cpv1.Audio) error {
	var buffer []byte
	if len(w.spare) > 0 {
		buffer = <-w.spare
	}
	data, err := cpv1.AppendAudio(buffer[:0], audio)
	if err == nil {
		w.audio.Add(1)
		w.put(queued{data, true})
	}
	return err
}

// close waits until all is written, or for flushGrace after a stop.
func (w *frameWriter) close() {
	close(w.queue)
	select {
	case <-w.flushed:
	case <-w.ctx.Done():
		select {
		case <-w.flushed:
		case <-time.After(flushGrace):
		}
	}
}

var frameFaults = []Kind{oversizedFrame, badMagic, badVersion, badJSON, typeMismatch, truncatedFrame}

// damagedFrame returns a Status frame with one of frameFaults.
func damagedFrame(kind Kind) []byte {
	payload := `{"type":"status"}`
	switch kind {
	case oversizedFrame:
		return cpv1.AppendHeader(nil, cpv1.TypeStatus, cpv1.MaxPayload+1)
	case badJSON:
		payload = `{"type":`
	case typeMismatch:
		payload = `{"type":"ready"}`
	}
	frame := append(cpv1.AppendHeader(nil, cpv1.TypeStatus, uint32(len(payload))), payload...)
	switch kind {
	case badMagic:
		frame[0] = 'X'
	case badVersion:
		frame[len(cpv1.Magic)]++
	case truncatedFrame:
		frame = frame[:len(frame)-len(payload)/2]
	}
	return frame
}
