package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// The range of BoardOptions.Speed.
const (
	MinSpeed = 0.01
	MaxSpeed = 1000
)

// BoardOptions configures Recording.Board.
type BoardOptions struct {
	Transports fleet.Transports
	// RobotID is for the MQTT topics; nil for the body hash in the recording's HELLO.
	RobotID *[32]byte
	Speed   float64 // 1 for the recording's own
	Loop    bool
}

// Board is the board's side of a recording.
type Board struct {
	BoardOptions
	// Entry names the board and its topics, for fleet.OpenPorts.
	Entry fleet.ReadyRobot

	profile *protocol.Profile
	frames  []timedFrame // timed from the first, at Speed
	// greeting is repeated on MQTT until a host answers, since nothing else shows
	// that a host is there.
	greeting protocol.Frame
}

// Board prepares to play the board's side. It fails if
// the recording holds nothing from a board, or no topic for MQTT.
func (r *Recording) Board(options BoardOptions) (*Board, error) {
	frames, err := r.side(protocol.ToHost)
	if err != nil {
		return nil, err
	}
	first := frames[0].at
	for i := range frames {
		frames[i].at = time.Duration(float64(frames[i].at-first) / options.Speed)
	}
	b := &Board{BoardOptions: options, Entry: fleet.ReadyRobot{Name: "replay"}, profile: r.profile, frames: frames, greeting: frames[0].frame}
	if hello, frame := r.hello(); hello != nil {
		b.greeting, b.Entry.BodyHash = frame, fmt.Sprintf("0x%x", hello.BodyHash)
	}
	b.Entry.RobotID = b.Entry.BodyHash
	if options.RobotID != nil {
		b.Entry.RobotID = fmt.Sprintf("0x%x", *options.RobotID)
	}
	if b.Entry.RobotID == "" && slices.ContainsFunc(options.Transports.Links(), dials) {
		return nil, fmt.Errorf("%s holds no HELLO to take the MQTT topics from; give --robot-id", r.path)
	}
	return b, nil
}

func dials(link sim.Link) bool { return link.Transport.Kind().Dials }

// Summary says what will be played.
func (b *Board) Summary() string {
	return fmt.Sprintf("replay: %d frames from the board in %.3f s, from when a host attaches\n", len(b.frames), b.frames[len(b.frames)-1].at.Seconds())
}

// Play serves each port's hosts from the beginning, until one of them has had
// the last frame or ctx ends. It closes the ports, and fails if they dropped frames.
func (b *Board) Play(ctx context.Context, ports *fleet.Ports, log *logbook.Logger) error {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	var players sync.WaitGroup
	for i, link := range b.Transports.Links() {
		p := newPlayer(b, link, ports.Links[i], log)
		players.Go(func() { p.run(ctx, finish) })
	}
	players.Wait()
	err := ports.Close()
	if dropped := ports.Dropped(); dropped > 0 {
		err = errors.Join(err, fmt.Errorf("%d frames were dropped, as the host did not read them in time; try a lower --speed", dropped))
	}
	return err
}
