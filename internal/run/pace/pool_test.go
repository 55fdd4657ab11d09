package pace

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// countingLink counts the frames that have been flushed to it, by type.
type countingLink struct {
	transport.Link
	robot   transport.Robot
	queued  []protocol.Type
	flushed map[protocol.Type]int
	hungUp  bool
}

func (l *countingLink) Start(robot transport.Robot) { l.robot = robot }
func (*countingLink) SetMTU(int)                    {}
func (l *countingLink) Hangup()                     { l.hungUp = true }
func (*countingLink) Dropped() uint64               { return 0 }

func (l *countingLink) Send(frame []byte) {
	if len(frame) < protocol.Overhead {
		return // a fault has cut it
	}
	kind, _ := protocol.DefaultProfile().Type(protocol.Frame(frame).ID())
	l.queued = append(l.queued, kind)
}

func (l *countingLink) Flush() {
	for _, kind := range l.queued {
		l.flushed[kind]++
	}
	l.queued = nil
}

func (l *countingLink) receive(t *testing.T, m protocol.Message) {
	l.robot.Received(transporttest.Must(protocol.DefaultProfile().Append(nil, 0, m))(t))
}

// withPool runs a test on a fake clock, with one robot that has been streaming for a second.
func withPool(t *testing.T, test func(*testing.T, *Pool, *countingLink)) {
	synctest.Test(t, func(t *testing.T) {
		body := transporttest.Must(bodies.Load(nil, "isaac.yaml", bodies.Options{}))(t)
		robot := transporttest.Must(sim.New(sim.Config{Body: body, Links: []sim.Link{sim.USB}}))(t)
		pool, link := NewPool(1, false), &countingLink{flushed: map[protocol.Type]int{}}
		pool.Add(robot, []transport.Link{link})
		pool.Start()
		link.robot.Up("test")
		pass(time.Second + time.Millisecond)
		test(t, pool, link)
		pool.Stop()
		if !link.hungUp {
			t.Error("Stop left the link up")
		}
	})
}

func pass(length time.Duration) {
	time.Sleep(length)
	synctest.Wait()
}

// stall makes the wall clock jump, as it does for a process that was frozen.
func stall(pool *Pool, length time.Duration) {
	pool.workers[0].Lock()
	defer pool.workers[0].Unlock()
	pool.start = pool.start.Add(-length)
}

func worstLag(pool *Pool) time.Duration {
	return time.Duration(pool.Totals().Timings[metrics.Lag].Max * float64(time.Millisecond))
}

func TestRobotsKeepTimeAndAnswerBetweenTicks(t *testing.T) {
	withPool(t, func(t *testing.T, pool *Pool, link *countingLink) {
		link.receive(t, &protocol.Ping{})
		if stats := pool.Totals(); link.flushed[protocol.TypeEnc] != 50 || link.flushed[protocol.TypePong] != 1 || worstLag(pool) != 0 {
			t.Errorf("flushed %v; %v", link.flushed, stats)
		}
	})
}

func TestTimingsLeaveTheRobotsUnaskedAndCountOnce(t *testing.T) {
	withPool(t, func(t *testing.T, pool *Pool, link *countingLink) {
		const gaps = 5
		for range gaps + 1 {
			link.receive(t, &protocol.Ping{})
			pass(protocol.PingInterval)
		}
		runner := pool.runners()[0]
		want := func(kept uint64) {
			t.Helper()
			runner.Do(func(robot *sim.Robot, _ time.Duration) {
				if got := robot.Metrics().Timings[metrics.PingGap].Count; got != kept {
					t.Errorf("the robot keeps %d samples, want %d", got, kept)
				}
			})
			if got := pool.Totals().Answered(metrics.PingGap); got != gaps {
				t.Errorf("the totals have %d samples, want %d", got, gaps)
			}
		}
		want(gaps)
		pass(collectInterval)
		want(0)
	})
}

func TestAShortStallIsMadeUpAndALongOneSkipped(t *testing.T) {
	for length, ticks := range map[time.Duration]int{80 * time.Millisecond: 4 + 5, time.Minute: 5} {
		withPool(t, func(t *testing.T, pool *Pool, link *countingLink) {
			link.receive(t, &protocol.CmdMode{Mode: protocol.ModeTeleop})
			link.receive(t, &protocol.CmdActuator{Entries: []protocol.Entry{{Value: 500}}})
			stall(pool, length)
			const tick = 20 * time.Millisecond
			if lag := worstLag(pool); lag < length-tick || pool.Now() > time.Second+2*tick {
				t.Errorf("before the worker woke, the lag was %v and the time %v", lag, pool.Now())
			}
			link.receive(t, &protocol.Ping{})
			pass(5 * tick)
			stats := pool.Totals()
			if link.flushed[protocol.TypeEnc] != 50+ticks || link.flushed[protocol.TypeLog] != 0 || worstLag(pool) < length-tick || (stats.Skipped > 0) != (length > maxCatchUp) {
				t.Errorf("after %v: flushed %v; %v", length, link.flushed, stats)
			}
		})
	}
}

func TestAPausedRobotAnswersButDoesNotMoveUntilStepped(t *testing.T) {
	withPool(t, func(t *testing.T, pool *Pool, link *countingLink) {
		pool.Step(t.Context(), 0)
		pausedAt, ticks := pool.Now(), link.flushed[protocol.TypeEnc]
		pass(time.Hour + time.Minute)
		link.receive(t, &protocol.Ping{})
		if !pool.Paused() || pool.Now() != pausedAt || link.flushed[protocol.TypeEnc] != ticks || link.flushed[protocol.TypePong] != 1 {
			t.Errorf("at %v, paused since %v, it had sent %v", pool.Now(), pausedAt, link.flushed)
		}
		pool.Step(t.Context(), 200*time.Millisecond)
		pass(time.Minute)
		if got := link.flushed[protocol.TypeEnc] - ticks; got != 10 || pool.Now() != pausedAt+200*time.Millisecond {
			t.Errorf("a step of 200 ms brought %d ticks and %v", got, pool.Now()-pausedAt)
		}
		pool.Resume()
		pass(time.Second)
		if got, totals := link.flushed[protocol.TypeEnc]-ticks, pool.Totals(); got != 60 || totals.Skipped != 0 || totals.Timings[metrics.Lag].Max > 1 {
			t.Errorf("%d ticks since the pause, with %v s skipped and %v ms of lag", got, totals.Skipped, totals.Timings[metrics.Lag].Max)
		}
	})
}

func TestPingsDuringAPauseGiveNoSamples(t *testing.T) {
	withPool(t, func(t *testing.T, pool *Pool, link *countingLink) {
		ping := func(times int) {
			for range times {
				link.receive(t, &protocol.Ping{})
				pass(protocol.PingInterval)
			}
		}
		ping(3)
		pool.Step(t.Context(), 0)
		ping(8)
		pool.Resume()
		ping(3)
		if gaps := pool.Totals().Timings[metrics.PingGap]; gaps.Count != 3 || gaps.Min != 250 {
			t.Error(gaps.Summary())
		}
	})
}

func TestARobotThatLeavesKeepsItsOpenWaitInTheTotals(t *testing.T) {
	withPool(t, func(t *testing.T, pool *Pool, _ *countingLink) {
		pool.runners()[0].Remove()
		pass(time.Minute)
		if totals := pool.Totals(); totals.Unanswered[metrics.HelloAck] != 1 || totals.Timings[metrics.HelloAck].Max != 1000 {
			t.Error(totals.SummariesByName())
		}
	})
}
