package testrun

import (
	"context"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/scenarios"
)

// How often a live run looks at its robots. They judge themselves at their own
// exact times; this only sets how soon the next step can begin.
const (
	closeLook    = time.Millisecond
	longLook     = 20 * time.Millisecond
	lookPerRobot = 25 * time.Microsecond
)

// Stage plays a scenario on live robots.
type Stage struct {
	*fleet.Fleet
	// Context stops the run when it ends.
	Context context.Context
	// trouble, if set, is asked often, and ends the run with any error.
	trouble func() error
}

// Advance implements scenarios.Stage.
func (s Stage) Advance(to time.Duration, closely bool) error {
	look := longLook
	if closely {
		look = closeLook
	}
	look = max(look, time.Duration(len(s.Ready.Robots))*lookPerRobot)
	select {
	case <-s.Context.Done():
		return scenarios.ErrStopped
	case <-time.After(max(min(to-s.Now(), look), look/10)):
	}
	if s.trouble != nil {
		return s.trouble()
	}
	return nil
}
