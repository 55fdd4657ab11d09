package peripherals

import (
	"cmp"
	"errors"
	"sync"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// maxUnwritten is the most samples that may wait for a slow disk or helper.
const maxUnwritten = 60 * protocol.SampleRate

// speakerFile keeps what one robot plays, as a WAV file that is always valid.
type speakerFile struct {
	path string
	file *userfiles.GrowingWAV

	mutex     sync.Mutex
	unwritten []int16
	err       error
}

func claimSpeakerFile(path string) (*speakerFile, error) {
	file, err := userfiles.ClaimWAV(path, audio.Format{Rate: protocol.SampleRate, Channels: 1, Encoding: audio.PCM16})
	return &speakerFile{path: path, file: file}, err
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
		err = cmp.Or(s.file.WritePCM16(samples), s.file.Sync())
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.err = cmp.Or(s.err, err)
	return s.err
}

func (s *speakerFile) close() error {
	return userfiles.Explain(s.path, cmp.Or(s.write(), s.file.Close()))
}
