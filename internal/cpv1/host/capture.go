package host

import (
	"cmp"
	"context"
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// Listener is told of a capture's progress.
type Listener struct {
	// State gets each proved state.
	State func(h contract.Helper, state string)
	// Audio gets the frames of an engaged route. Each is valid during the call.
	Audio func(cpv1.Audio)
}

// capture is a capture helper, and the helper that proves its route: itself, except on Windows.
type capture struct {
	Listener
	source, route *session
	stream        cpv1.Continuity
	engaged       bool
}

// Capture listens until ctx ends or something fails, and then cleans up in
// order: the capture helper, and lastly the route. route is nil except for Windows.
func Capture(ctx context.Context, program Program, route *Program, listener Listener) error {
	probed, err := probeRole(ctx, program, contract.Capture)
	if err != nil {
		return err
	}
	if needed := probed.Platform == contract.Win32; needed && route == nil {
		return errors.New("a win32 capture helper has no proof of its own; add --mic-route COMMAND")
	} else if !needed && route != nil {
		return errors.New("only a win32 capture helper has a route helper; leave out --mic-route")
	}
	c := &capture{Listener: listener, stream: cpv1.Continuity{Format: probed.Request.Format}}
	if route != nil {
		err = c.openRoute(ctx, *route, probed.Request.RootPIDs)
	}
	if err == nil {
		c.source, err = open(ctx, probed)
	}
	if err == nil {
		err = c.listen(ctx)
	}
	closeErr := c.close()
	// A helper that reports its own failure has said whether suppression is held.
	if err != nil && !isReported(err) && errors.Is(closeErr, errMayBeSuppressed) {
		return withSuppressionWarning(err)
	}
	return cmp.Or(err, closeErr)
}

func (c *capture) openRoute(ctx context.Context, program Program, roots []int) error {
	probed, err := probeRole(ctx, program, contract.Route)
	if err != nil {
		return err
	}
	probed.Request.RootPIDs = roots
	if c.route, err = open(ctx, probed); err != nil {
		return err
	}
	c.engaged, err = startsEngaged(c.route.ready)
	if c.engaged {
		c.State(c.route.Helper, contract.Engaged)
	}
	return err
}

// startsEngaged reads a route helper's Ready, which may be proof already.
func startsEngaged(ready cpv1.Message) (bool, error) {
	state := ready.Text("state")
	engaged := state == contract.Engaged
	if !engaged && state != contract.Armed || ready["originalSuppressed"] != engaged {
		return false, errors.New("invalid ready: state must be armed or engaged, and originalSuppressed true only when engaged")
	}
	return engaged, nil
}

func (c *capture) listen(ctx context.Context) (err error) {
	var proofs <-chan cpv1.Frame
	if c.route != nil {
		proofs = c.route.Frames
	}
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case frame, open := <-proofs:
			err = c.acceptState(c.route, frame, open)
		case frame, open := <-c.source.Frames:
			switch {
			case frame.Type == cpv1.TypeAudio:
				err = c.acceptAudio(frame.Audio)
			case c.source.provesRoute():
				err = c.acceptState(c.source, frame, open)
			default:
				err = c.source.failure(frame, open)
			}
		}
	}
	return err
}

func (c *capture) acceptState(s *session, frame cpv1.Frame, open bool) error {
	state, err := s.state(frame, open)
	if frame.Type == cpv1.TypeError {
		return err // it has said whether suppression is held
	} else if err != nil {
		return withSuppressionWarning(err)
	}
	// Assumed: a new tap is a new stream. The native macOS helper numbers each afresh.
	if state == contract.Armed && s == c.source {
		c.stream.Restart()
	}
	c.engaged = state == contract.Engaged
	c.State(s.Helper, state)
	return nil
}

func (c *capture) acceptAudio(audio cpv1.Audio) error {
	if !c.engaged && c.source.provesRoute() {
		return withSuppressionWarning(errors.New("audio came before the route was engaged and proved"))
	}
	err := c.stream.Accept(audio)
	if err == nil && c.engaged {
		c.Audio(audio)
	}
	return err
}

func (c *capture) close() (err error) {
	if c.source != nil {
		err = c.source.close()
		if !c.source.provesRoute() || errors.Is(err, errNoSignals) {
			err = nil // Windows ends a helper outright, and its capture suppresses nothing
		} else if c.engaged && !isReported(err) {
			err = withSuppressionWarning(err)
		}
	}
	if c.route != nil {
		if err = c.route.close(); c.engaged && !isReported(err) {
			err = withSuppressionWarning(err)
		}
	}
	return err
}
