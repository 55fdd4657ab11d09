// Package recorder writes what a host sends and receives to frames.bin files
// (section 5 of the protocol text), which only the user can read.
//
// A recording holds no frame with a bad CRC, so those are left out. On a live
// run, files are written aside from the robots' clock.
package recorder

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/plaintext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	flushInterval = 500 * time.Millisecond
	// flushSize is how much a recording on virtual time gathers for one write.
	flushSize = 256 << 10
	// maxWaiting bounds what one live recording keeps for a slow disk.
	maxWaiting = 16 << 20
)

// Recorder holds the recordings of one run.
type Recorder struct {
	tracks []*track
	live   bool
	stop   chan struct{}
	done   sync.WaitGroup
}

// New returns a recorder for robots on virtual time, or for live ones, which
// must never wait for it.
func New(live bool) *Recorder {
	return &Recorder{live: live, stop: make(chan struct{})}
}

// InFolder is where a robot's recording goes in a folder for several.
func InFolder(folder string, robot *sim.Config) string {
	return filepath.Join(folder, plaintext.FileName(robot.Name()), "frames.bin")
}

// Add makes a robot record to path. It replaces an earlier recording there,
// and nothing else. A live run's is left alone until Start, in case the run
// cannot begin.
func (r *Recorder) Add(path string, robot *sim.Config) error {
	if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || !isRecording(path)) {
		return fmt.Errorf("%s exists and is not a recording; remove it, or record somewhere else", path)
	}
	t := &track{recorder: r, path: path, decoders: make([][protocol.Both]protocol.Decoder, len(robot.Links))}
	if !r.live {
		if err := t.create(); err != nil {
			return err
		}
	}
	r.tracks = append(r.tracks, t)
	next := robot.OnHostBytes
	robot.OnHostBytes = func(at time.Duration, link int, direction protocol.Direction, data []byte) {
		t.add(at, &t.decoders[link][direction], data)
		if next != nil {
			next(at, link, direction, data)
		}
	}
	return nil
}

func isRecording(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = protocol.NewRecordingReader(file).Next()
	return err == nil || errors.Is(err, io.EOF)
}

// Start begins writing a live run's recordings, once all are added. failed is
// called when one can no longer be written; Close then says why.
func (r *Recorder) Start(failed func()) error {
	for _, t := range r.tracks {
		if err := t.create(); err != nil {
			return err
		}
	}
	r.done.Go(func() {
		for ticker := time.NewTicker(flushInterval); ; {
			select {
			case <-r.stop:
				return
			case <-ticker.C:
			}
			for _, t := range r.tracks {
				if t.flush() != nil {
					failed()
				}
			}
		}
	})
	return nil
}

// Close writes what is left, and returns the first error of any recording.
func (r *Recorder) Close() (err error) {
	close(r.stop)
	r.done.Wait()
	for _, t := range r.tracks {
		err = cmp.Or(err, t.flush())
	}
	return err
}
