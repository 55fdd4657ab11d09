package run

import (
	"context"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
)

// These say how often a live run polls its robots. Each robot is checked at its own
// exact times, so polling only sets how soon the next step can begin.
const (
	shortPoll    = time.Millisecond
	longPoll     = 20 * time.Millisecond
	pollPerRobot = 25 * time.Microsecond
)

// liveStage plays a scenario on live robots.
type liveStage struct {
	*fleet.Fleet
	ctx context.Context // stops the run when it ends
	// check is called at each poll, and its error ends the run.
	check func() error
}

// Advance implements scenario.Stage.
func (s liveStage) Advance(to time.Duration, closely bool) error {
	interval := longPoll
	if closely {
		interval = shortPoll
	}
	interval = max(interval, time.Duration(len(s.Ready.Robots))*pollPerRobot)
	select {
	case <-s.ctx.Done():
		return scenario.ErrStopped
	case <-time.After(max(min(to-s.Now(), interval), interval/10)):
	}
	return s.check()
}
