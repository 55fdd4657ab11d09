package fittings

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/audio"
	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	speakerInterval = 100 * time.Millisecond
	// maxUnwritten is a minute of sound waiting for a slow disk.
	maxUnwritten = 60 * protocol.SampleRate
)

// speakerFile keeps what one robot plays, as a WAV file that is always valid.
type speakerFile struct {
	path   string
	file   *os.File // nil until create
	writer *audio.Writer

	mutex     sync.Mutex
	unwritten []int16
	err       error
}

func (s *speakerFile) create() (err error) {
	s.file, s.writer, err = userfiles.CreateWAV(s.path)
	return err
}

func (s *speakerFile) play(samples []int16) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.unwritten) > maxUnwritten {
		s.err = cmp.Or(s.err, errors.New("the disk cannot keep up"))
	} else {
		s.unwritten = append(s.unwritten, samples...)
	}
}

func (s *speakerFile) write() error {
	s.mutex.Lock()
	samples, err := s.unwritten, s.err
	s.unwritten = nil
	s.mutex.Unlock()
	if err == nil && len(samples) > 0 {
		err = cmp.Or(s.writer.WritePCM16(samples), s.writer.Sync())
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.err = cmp.Or(s.err, err)
	return s.err
}

func (s *speakerFile) writeUntil(ctx context.Context) (err error) {
	for ticker := time.NewTicker(speakerInterval); err == nil; err = s.write() {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
	return err
}

func (s *speakerFile) close() error {
	if s.writer == nil {
		return nil
	}
	return userfiles.Explain(s.path, cmp.Or(s.write(), s.file.Close()))
}
