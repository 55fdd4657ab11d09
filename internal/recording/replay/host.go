package replay

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// checkInterval is how much virtual time passes between checks of the context.
const checkInterval = time.Second

// Host is the host's side of a recording. It plays once.
type Host struct {
	recording *Recording
	peer      recordedHost
}

// Host prepares to play the host's side. It fails if
// the recording holds nothing from a host.
func (r *Recording) Host() (*Host, error) {
	frames, err := r.side(protocol.ToBoard)
	return &Host{r, recordedHost{frames: frames}}, err
}

// Warnings returns the recording's warnings, and one more if it was made with
// another body.
func (h *Host) Warnings(robot *sim.Config) []string {
	warnings := h.recording.Warnings()
	if hello, _ := h.recording.hello(); hello != nil && hello.BodyHash != robot.Body.Hash {
		warnings = append(warnings, fmt.Sprintf("%s was recorded from the body with hash 0x%x, and %s has 0x%x",
			h.recording.path, hello.BodyHash, robot.Body.File, robot.Body.Hash))
	}
	return warnings
}

// Play sends the frames to a new robot's first link, on virtual time. It prints
// the robot's events, with trace its frames, and then a comparison. It stops
// early, with no comparison, if ctx ends or out's reader exits.
func (h *Host) Play(ctx context.Context, config sim.Config, out io.Writer, trace bool) error {
	log := logbook.New(out)
	log.Blocking = true
	defer log.Finish(ctx)
	fleet.Watch(&config, log, trace)
	robot, err := sim.New(config)
	if err != nil {
		return err
	}
	advance := func(to time.Duration, step func(time.Duration)) (arrived bool) {
		for robot.Now() < to && ctx.Err() == nil && !log.Broken() {
			step(min(to, robot.Now()+checkInterval))
		}
		return robot.Now() == to
	}
	// The robot boots at time 0, and the link comes up with the first record. The
	// last time stamp stands for the whole of its millisecond.
	frames := h.recording.frames
	first, last := frames[0].at, frames[len(frames)-1].at+time.Millisecond-1
	if advance(first, robot.Advance) && advance(last, sim.NewBench(robot, &h.peer).Advance) {
		log.Printf("")
		log.Printf("played %.3f s with seed %d", (last - first).Truncate(time.Millisecond).Seconds(), config.Seed)
		h.compare(log)
	}
	return nil
}

// compare prints a table of the frames of each type.
func (h *Host) compare(log *logbook.Logger) {
	log.Printf("%-14s %10s %10s", "type", "recorded", "simulated")
	for id, recorded := range h.recording.counts {
		simulated, difference := h.peer.counts[id], ""
		if simulated != recorded {
			difference = fmt.Sprintf("  %+d", simulated-recorded)
		}
		if recorded+simulated > 0 {
			log.Printf("%-14s %10d %10d%s", decode.TypeName(h.recording.profile, byte(id)), recorded, simulated, difference)
		}
	}
}

// recordedHost is a sim.Peer that sends its frames and answers nothing.
type recordedHost struct {
	frames  []timedFrame // still to come
	up      bool
	output  []byte
	decoder protocol.Decoder
	counts  decode.Counts // of both directions
}

func (r *recordedHost) LinkUp(time.Duration) { r.up = true }

func (r *recordedHost) LinkDown(time.Duration) {
	r.up = false
	r.decoder.Reset()
}

func (r *recordedHost) Input(_ time.Duration, data []byte) {
	for frame, rest := r.decoder.Next(data); frame != nil; frame, rest = r.decoder.Next(rest) {
		r.counts[frame.ID()]++
	}
}

func (r *recordedHost) Advance(to time.Duration) {
	for ; r.NextDue() <= to; r.frames = r.frames[1:] {
		if frame := r.frames[0].frame; r.up {
			r.output = append(r.output, frame...)
			r.counts[frame.ID()]++
		}
	}
}

func (r *recordedHost) NextDue() time.Duration {
	if len(r.frames) == 0 {
		return sim.Never
	}
	return r.frames[0].at
}

func (r *recordedHost) TakeOutput() (output []byte) {
	output, r.output = r.output, r.output[:0]
	return output
}
