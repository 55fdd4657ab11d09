package sim_test

import (
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// mortalHost is the reference host, until it dies with its link left open.
type mortalHost struct {
	*host.Host
	dead bool
}

func (h *mortalHost) TakeOutput() []byte {
	if output := h.Host.TakeOutput(); !h.dead {
		return output
	}
	return nil
}

func withMortalHost(t *testing.T, config sim.Config) (*sim.Bench, *mortalHost) {
	config.Body = simtest.Body(t, "isaac.yaml")
	robot, err := sim.New(config)
	if err != nil {
		t.Fatal(err)
	}
	h := &mortalHost{Host: host.New(host.Config{Profile: config.Profile})}
	return sim.NewBench(robot, h), h
}

func totalsOf(robot *sim.Robot) *metrics.Totals {
	totals := new(metrics.Totals)
	robot.AddTo(totals)
	return totals
}

func mustInject(t *testing.T, robot *sim.Robot, fault string) {
	t.Helper()
	if _, err := robot.Inject(fault); err != nil {
		t.Fatal(err)
	}
}

func wantTiming(t *testing.T, robot *sim.Robot, timing metrics.Timing, longestMs float64, unanswered uint64) {
	t.Helper()
	totals := totalsOf(robot)
	if got := totals.Timings[timing].Max; got != longestMs || totals.Unanswered[timing] != unanswered {
		t.Errorf("%s has max %v and %d unanswered, want %v and %d", metrics.Timings[timing].Name, got, totals.Unanswered[timing], longestMs, unanswered)
	}
}

func TestAnUnansweredHelloCountsAtItsLengthSoFar(t *testing.T) {
	bench, h := withMortalHost(t, sim.Config{})
	h.dead = true
	bench.Run(3 * time.Second)
	wantTiming(t, bench.Robot, metrics.HelloAck, 3000, 1)
	wantTiming(t, bench.Robot, metrics.HelloAck, 3000, 1) // looking adds no sample

	// It is not forgotten when its session ends, and the next is answered at once.
	mustInject(t, bench.Robot, "{on: usb, do: disconnect, for: 1s}")
	h.dead = false
	bench.Run(3 * time.Second)
	wantTiming(t, bench.Robot, metrics.HelloAck, 3000, 1)
	if answered := totalsOf(bench.Robot).Answered(metrics.HelloAck); answered != 1 {
		t.Errorf("%d were answered", answered)
	}
}

func TestARobotThatNoHostOpensHasWaitedSincePowerOn(t *testing.T) {
	robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac.yaml"), BootAt: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	robot.Advance(time.Second / 2)
	wantTiming(t, robot, metrics.HelloAck, 0, 0)
	robot.Advance(5 * time.Second)
	wantTiming(t, robot, metrics.HelloAck, 4000, 1)
}

func TestPingsThatStopOrNeverStartAreAGap(t *testing.T) {
	for _, lives := range []time.Duration{100 * time.Millisecond, 1100 * time.Millisecond} {
		bench, h := withMortalHost(t, sim.Config{})
		bench.Run(lives)
		h.dead = true
		bench.Run(2 * time.Second)
		wantTiming(t, bench.Robot, metrics.PingGap, 2100, 1)
	}
}

func TestAPingThatIsNotYetDueIsNoSample(t *testing.T) {
	bench, _ := withMortalHost(t, sim.Config{})
	bench.Run(1100 * time.Millisecond)
	if gaps := totalsOf(bench.Robot).Timings[metrics.PingGap]; gaps.Min != 250 || gaps.Count != 3 {
		t.Error(gaps.Summary())
	}
}

func TestRecoveryIsOpenOnlyOnceItsFaultHasEnded(t *testing.T) {
	bench, h := withMortalHost(t, sim.Config{})
	bench.Run(time.Second)
	mustInject(t, bench.Robot, "{on: usb, do: disconnect, for: 2s}")
	h.dead = true
	bench.Run(time.Second)
	wantTiming(t, bench.Robot, metrics.Recovery, 0, 0)
	bench.Run(4 * time.Second)
	wantTiming(t, bench.Robot, metrics.Recovery, 3000, 1)
}

func TestEveryUnansweredPingOfABoardCounts(t *testing.T) {
	bench, h := withMortalHost(t, sim.Config{Profile: simtest.Profile(t, "board_ping: 100ms")})
	bench.Run(1050 * time.Millisecond)
	h.dead = true
	bench.Run(4 * time.Second)
	if unanswered := totalsOf(bench.Robot).Unanswered[metrics.PingRoundTrip]; unanswered != 40 {
		t.Errorf("%d are unanswered", unanswered)
	}
}

func TestPausedTimeGivesNoSamples(t *testing.T) {
	bench, h := withMortalHost(t, sim.Config{})
	bench.Run(1100 * time.Millisecond)
	simtest.Apply(t, bench.Robot, sim.Input{Kind: sim.Paused})
	for range 8 {
		if err := h.Send(&protocol.Ping{}); err != nil {
			t.Fatal(err)
		}
		bench.Exchange()
	}
	bench.Run(time.Second)
	if gaps := totalsOf(bench.Robot).Timings[metrics.PingGap]; gaps.Min != 250 || gaps.Count != 6 {
		t.Error(gaps.Summary())
	}
}

func TestWhatExplainsASilentHost(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		fault         string        // begins at 3 s
		dies, looksAt time.Duration // dies is 0 for a host that lives
		silent        bool
	}{
		{"", 0, 20 * s, false},
		{"", 3 * s, 4 * s, false},
		{"", 3 * s, 5 * s, true},
		{"{on: usb, do: drop, dir: to_board}", 0, 20 * s, false},
		{"{on: usb, do: drop, dir: to_host}", 6 * s, 20 * s, false},
		{"{on: usb, do: disconnect}", 0, 20 * s, false},
		{"{on: usb, do: half_open}", 4 * s, 20 * s, false},
		{"{on: head, do: hang}", 4 * s, 20 * s, false},
		{"{on: usb, do: disconnect, for: 2s}", 4 * s, 9 * s, false},
		{"{on: usb, do: inject, frame: {type: HELLO, proto_ver: 2}}", 0, 20 * s, false},

		{"{on: usb, do: disconnect, for: 2s}", 4 * s, 11 * s, true},
		{"{on: usb, do: disconnect, for: 1s}", 5 * s, 7 * s, true},
		{"{on: usb, do: disconnect}", 1 * s, 20 * s, true},
		{"{on: usb, do: drop, rate: 5%}", 4 * s, 20 * s, true},
		{"{on: usb, do: drop, nth: 1}", 4 * s, 20 * s, true},
		{"{on: usb, do: inject, bytes: a5 5a ff ff}", 3 * s, 20 * s, true},
		{"{on: left, do: stall}", 4 * s, 20 * s, true},
	} {
		bench, h := withMortalHost(t, sim.Config{})
		for now := s; now <= c.looksAt; now += s {
			bench.Advance(now)
			if now == 3*s && c.fault != "" {
				mustInject(t, bench.Robot, c.fault)
			}
			h.dead = h.dead || now == c.dies
		}
		if _, silent := bench.Robot.HostSilence(); silent != c.silent || totalsOf(bench.Robot).Silent != int(sim.Truth(c.silent)) {
			t.Errorf("%+v: silent is %v", c, silent)
		}
		if length, _ := bench.Robot.HostSilence(); h.dead && c.looksAt-c.dies > s && length < c.looksAt-c.dies {
			t.Errorf("%+v: a dead host has been quiet for only %v", c, length)
		}
	}
}

func TestAnExcuseCoversOnlyTheSilenceThatBeganWithIt(t *testing.T) {
	for diesAfter, want := range map[time.Duration]bool{0: false, 3 * time.Second: true} {
		bench, h := withMortalHost(t, sim.Config{})
		bench.Run(2 * time.Second)
		simtest.Apply(t, bench.Robot, sim.Input{Kind: sim.HostDisturbed, Time: bench.Robot.Now()})
		bench.Run(diesAfter)
		h.dead = true
		bench.Run(10 * time.Second)
		simtest.Apply(t, bench.Robot, sim.Input{Kind: sim.HostDisturbed, Time: bench.Robot.Now()}) // a later step changes nothing
		if _, silent := bench.Robot.HostSilence(); silent != want {
			t.Errorf("for a host that died %v later, silent is %v", diesAfter, silent)
		}
	}
}

func TestAHostThatIsCutOffBeforeItsFirstPingMustStillComeBack(t *testing.T) {
	bench, h := withMortalHost(t, sim.Config{})
	bench.Run(time.Millisecond)
	mustInject(t, bench.Robot, "{on: usb, do: disconnect, for: 1s}")
	h.dead = true
	bench.Run(8 * time.Second)
	if _, silent := bench.Robot.HostSilence(); !silent {
		t.Error("the host is not counted as silent")
	}
}
