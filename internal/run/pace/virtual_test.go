package pace

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

func startVirtualPool(t *testing.T) (*Pool, *countingLink) {
	robot := transporttest.Must(sim.New(sim.Config{Body: simtest.Body(t, "isaac.yaml"), Links: []sim.Link{sim.USB}}))(t)
	pool, link := NewVirtualPool(false), &countingLink{flushed: map[protocol.Type]int{}}
	pool.Add(robot, []transport.Link{link})
	pool.Start()
	t.Cleanup(pool.Stop)
	link.robot.Up("test")
	return pool, link
}

func TestAVirtualPoolMovesOnlyWhenToldAndIsNeverLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, link := startVirtualPool(t)
		time.Sleep(time.Hour)
		if pool.Now() != 0 || link.flushed[protocol.TypeEnc] != 0 {
			t.Errorf("it moved to %v by itself", pool.Now())
		}
		pool.MoveTo(10 * time.Second)
		totals := pool.Totals()
		if frames := link.flushed[protocol.TypeEnc]; frames < 499 || totals.Seconds != 10 || totals.Skipped != 0 || totals.Timings[metrics.Lag].Count != 0 {
			t.Errorf("%d ENC frames, and totals %+v", frames, totals)
		}
	})
}

func TestAVirtualPoolPausesAndStepsExactly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, _ := startVirtualPool(t)
		ctx, cancel := context.WithCancel(t.Context())
		defer synctest.Wait()
		defer cancel()
		go func() { // the owner, at ten times real time
			for ctx.Err() == nil {
				if to := pool.Permit(pool.Now() + 10*time.Millisecond); to > pool.Now() {
					time.Sleep(time.Millisecond)
					pool.MoveTo(to)
				} else {
					pool.Rest(ctx)
				}
			}
		}()
		time.Sleep(10500 * time.Microsecond)
		pool.Step(ctx, 0)
		paused := pool.Now()
		if time.Sleep(time.Minute); pool.Now() != paused || paused != 110*time.Millisecond {
			t.Errorf("it paused at %v, and is at %v", paused, pool.Now())
		}
		if pool.Step(ctx, 25*time.Millisecond); pool.Now() != paused+25*time.Millisecond || !pool.Paused() {
			t.Errorf("a step of 25 ms went from %v to %v", paused, pool.Now())
		}
		pool.Resume()
		if time.Sleep(time.Second); pool.Now() < 10*time.Second {
			t.Errorf("it resumed, and is at %v", pool.Now())
		}
		cancel()
		time.Sleep(time.Second)
	})
}

func TestAThrottleKeepsItsSpeedAndDoesNotMakeUpAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		throttle, began := Throttle{Speed: 4}, time.Now()
		for to := time.Duration(0); to <= 8*time.Second; to += 20 * time.Millisecond {
			if time.Sleep(throttle.Wait(to)); to == 4*time.Second {
				time.Sleep(time.Minute)
			}
		}
		if took := time.Since(began); took != time.Minute+2*time.Second-5*time.Millisecond {
			t.Errorf("it took %v", took)
		}
	})
}
