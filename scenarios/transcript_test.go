package scenarios_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata/transcripts")

// Each archive holds a scenario and, after it, all that its robots did. Any
// change of behaviour shows as a difference, to be reviewed and then accepted
// with `go test ./scenarios -run Transcripts -update`.
func TestTranscripts(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the transcripts were made on amd64, and other processors round floating-point sums differently")
	}
	paths, _ := filepath.Glob("testdata/transcripts/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no transcripts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got := &txtar.Archive{Comment: archive.Comment, Files: transcribe(t, string(archive.Comment))}
			if *update {
				if err := os.WriteFile(path, txtar.Format(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(txtar.Format(archive)), string(txtar.Format(got))); diff != "" {
				t.Errorf("the run differs from its transcript (-want +got):\n%s", diff)
			}
		})
	}
}

// transcribe plays a scenario, and returns a file for each robot.
func transcribe(t *testing.T, text string) (files []txtar.File) {
	s, err := scenarios.Load("test.yaml", []byte(text), scenarios.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var transcripts []*transcript
	result, err := s.Simulate(s.Plan(s.Seed), scenarios.Simulation{Configure: func(_ int, config *sim.Config) {
		transcripts = append(transcripts, newTranscript(config))
	}, Finished: func(index int, robot *sim.Robot) {
		transcripts[index].finish(robot)
	}})
	if err != nil {
		t.Fatal(err)
	} else if result.Status != scenarios.Passed {
		t.Fatalf("%s: %v%s", result.Status, result.Failure, result.Reason)
	}
	for _, transcript := range transcripts {
		files = append(files, txtar.File{Name: transcript.config.Name(), Data: []byte(transcript.lines.String())})
	}
	return files
}

// transcript is the record of one robot. Events and rare frames have a line
// each. Periodic frames, sound, and the bytes at the host's end of each link
// are too many to read, so each second of them has one line with their hash.
type transcript struct {
	config sim.Config
	lines  strings.Builder

	second time.Duration // the start of the second that is being hashed
	hashed int
	digest hash.Hash
}

func newTranscript(config *sim.Config) *transcript {
	t := &transcript{config: *config, digest: sha256.New()}
	config.OnEvent = func(e sim.Event) {
		t.add(e.At, "event %s [%s %s] %s", e.Kind, e.Board, e.Link, e.Text)
	}
	config.OnFrame = t.addFrame
	config.Observe(sim.Observer{HostBytes: func(at time.Duration, link int, direction protocol.Direction, data []byte) {
		t.addToHash(at, "%d %v %x", link, direction, data)
	}})
	config.Observe(sim.Observer{Speaker: func(samples []int16) { t.addToHash(t.second, "%v", samples) }})
	return t
}

func (t *transcript) addFrame(traffic sim.Traffic) {
	name := "unknown"
	kind, known := t.config.Profile.Type(traffic.Frame.ID())
	if known {
		name = kind.String()
	}
	switch name {
	case "SENSE", "ENC", "PING", "PONG", "CMD_ACTUATOR", "AUDIO_IN", "CMD_AUDIO_PLAY":
		t.addToHash(traffic.At, "%s %v %x", traffic.Link, traffic.Direction, []byte(traffic.Frame))
	default:
		t.add(traffic.At, "frame %s %v %s %x", traffic.Link, traffic.Direction, name, []byte(traffic.Frame))
	}
}

func (t *transcript) add(at time.Duration, format string, args ...any) {
	t.moveTo(at)
	fmt.Fprintf(&t.lines, "%.6f %s\n", at.Seconds(), strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (t *transcript) addToHash(at time.Duration, format string, args ...any) {
	t.moveTo(at)
	t.hashed++
	fmt.Fprintln(t.digest, at, fmt.Sprintf(format, args...))
}

// moveTo writes the hash of the second in progress, if at is past its end.
func (t *transcript) moveTo(at time.Duration) {
	if at < t.second+time.Second {
		return
	}
	if t.hashed > 0 {
		fmt.Fprintf(&t.lines, "%.6f hash of %d: %.8x\n", (t.second + time.Second).Seconds(), t.hashed, t.digest.Sum(nil))
	}
	t.second, t.hashed = at.Truncate(time.Second), 0
	t.digest.Reset()
}

// finish adds the robot's values, except those that are 0.
func (t *transcript) finish(robot *sim.Robot) {
	t.moveTo(t.second + time.Second)
	for _, value := range t.config.Values() {
		if number := value.Get(robot); number != 0 {
			fmt.Fprintf(&t.lines, "end %s = %v\n", value.Name, number)
		}
	}
}
