// Package recorder writes what a host sends and receives to frames.bin files
// (section 5 of the protocol text), which only the user can read.
//
// A recording holds no frame with a bad CRC, so those are left out. On a live
// run, frames wait in memory until Flush.
package recorder

import (
	"cmp"
	"io"
	"path/filepath"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	// flushSize is how much a recording on virtual time gathers for one write.
	flushSize = 256 << 10
	// maxWaiting bounds what one live recording keeps for a slow disk.
	maxWaiting = 16 << 20
)

// File is the kind of file that a recording is. It holds provisioning secrets.
var File = &outputs.Kind{Name: "a recording", Private: true, Matches: func(content io.Reader) bool {
	_, err := protocol.NewRecordingReader(content).Next()
	return err == nil
}}

// Recorder holds the recordings of one run.
type Recorder struct {
	tracks []*track
	live   bool
}

// New returns a recorder for robots on virtual time, or for live ones, which
// must never wait for it.
func New(live bool) *Recorder { return &Recorder{live: live} }

// InFolder is where a robot's recording goes in a folder for several.
func InFolder(folder string, robot *sim.Config) string {
	return filepath.Join(folder, plaintext.FileName(robot.Name()), "frames.bin")
}

// Add makes a robot record to path. An earlier recording there is replaced once
// a host has taken part in the new one.
func (r *Recorder) Add(path string, robot *sim.Config) error {
	file, err := outputs.Claim(path, File)
	if err != nil {
		return err
	}
	t := &track{recorder: r, file: file, decoders: make([][protocol.Both]protocol.Decoder, len(robot.Links))}
	t.wanted = !r.live || !file.HasEarlier()
	links := robot.Links
	r.tracks = append(r.tracks, t)
	robot.Observe(sim.Observer{HostBytes: func(at time.Duration, link int, direction protocol.Direction, data []byte) {
		// A robot publishes to its broker whether or not a host is there.
		showsHost := direction == protocol.ToBoard || !links[link].Transport.Kind().Dials
		t.add(at, &t.decoders[link][direction], data, showsHost)
	}})
	return nil
}

// Flush writes what has been recorded so far, and returns the first error of any
// recording. A live run calls it regularly, from one goroutine.
func (r *Recorder) Flush() (err error) {
	for _, t := range r.tracks {
		err = cmp.Or(err, t.flush())
	}
	return err
}

// Close is Flush, and gives up the files.
func (r *Recorder) Close() error {
	err := r.Flush()
	for _, t := range r.tracks {
		t.file.Close()
	}
	return err
}

// Unreplaced lists the paths that still hold an earlier recording, after Close.
func (r *Recorder) Unreplaced() (paths []string) {
	for _, t := range r.tracks {
		if t.file.HasEarlier() {
			paths = append(paths, t.file.Path())
		}
	}
	return paths
}
