package run

import (
	"context"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
)

// How often a live run looks at its robots. They judge themselves at their own
// exact times; this only sets how soon the next step can begin.
const (
	closeLook    = time.Millisecond
	longLook     = 20 * time.Millisecond
	lookPerRobot = 25 * time.Microsecond
)

// liveStage plays a scenario on live robots.
type liveStage struct {
	*fleet.Fleet
	ctx context.Context // stops the run when it ends
	// trouble is asked often, and ends the run with any error.
	trouble func() error
}

// Advance implements scenario.Stage.
func (s liveStage) Advance(to time.Duration, closely bool) error {
	look := longLook
	if closely {
		look = closeLook
	}
	look = max(look, time.Duration(len(s.Ready.Robots))*lookPerRobot)
	select {
	case <-s.ctx.Done():
		return scenario.ErrStopped
	case <-time.After(max(min(to-s.Now(), look), look/10)):
	}
	return s.trouble()
}
