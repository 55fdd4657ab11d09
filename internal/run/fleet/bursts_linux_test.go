package fleet

import (
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const ms = time.Millisecond

// story is what happens to one robot on the virtual clock, whose host sets it going at 1 s.
type story struct {
	power     int           // that the host asks of the left wheel
	pingEvery time.Duration // a whole number of 10 ms
	lastPing  time.Duration // 0 if the host never falls silent
	burstAt   time.Duration
	burst     time.Duration
	fault     string
	faultAt   time.Duration
}

// play returns the first breach.
func (s story) play(t *testing.T) *scenario.Breach {
	loop := transporttest.Must(stepped.New())(t)
	defer loop.Close()
	config := sim.Config{Body: simtest.Body(t, "isaac.yaml"), Links: []sim.Link{sim.USB}}
	f := transporttest.Must(Start(Options{Robots: []sim.Config{config}, Transports: Transports{PTY: true}, Loop: loop}))(t)
	defer f.Close()
	send := func(messages ...protocol.Message) {
		for _, m := range messages {
			frame := transporttest.Must(protocol.DefaultProfile().Append(nil, 0, m))(t)
			f.Each(func(robot *sim.Robot) { robot.Input(robot.Now(), 0, frame) })
		}
	}
	for now := time.Second; now < 4*time.Second; now += 10 * ms {
		f.Stepper().MoveTo(now)
		if now == s.faultAt {
			f.Each(func(robot *sim.Robot) { transporttest.Must(robot.Inject(s.fault))(t) })
		}
		if now == time.Second {
			f.Each(func(robot *sim.Robot) { simtest.Apply(t, robot, sim.Input{At: now, Kind: sim.LinkUp}) })
			send(&protocol.HelloAck{ProtoVer: 1})
			send(simtest.Teleop(0, s.power)...)
		} else if (now-time.Second)%s.pingEvery == 0 && (s.lastPing == 0 || now <= s.lastPing) {
			send(&protocol.Ping{})
		}
		var blocking time.Duration
		if now == s.burstAt {
			blocking = s.burst
		}
		if breach := f.Stepper().JudgeBurst(blocking, 0); breach != nil {
			return breach
		}
	}
	return nil
}

func TestABurstIsBlamedOnlyIfItWouldByItselfHaveStoppedTheRobot(t *testing.T) {
	drop := func(length string) string { return "{on: usb, do: drop, dir: to_board, for: " + length + "}" }
	for name, c := range map[string]struct {
		story
		want string
	}{
		"before a PING":                     {story{power: 500, pingEvery: 250 * ms, burstAt: 2000 * ms, burst: 260 * ms}, "260 ms without a pause, while isaac-0 was 250 ms from"},
		"between PINGs":                     {story{power: 500, pingEvery: 250 * ms, burstAt: 2100 * ms, burst: 410 * ms}, "410 ms without a pause, while isaac-0 was 400 ms from"},
		"short enough":                      {story{power: 500, pingEvery: 250 * ms, burstAt: 2100 * ms, burst: 390 * ms}, ""},
		"standing still in teleop":          {story{pingEvery: 250 * ms, burstAt: 2100 * ms, burst: 5000 * ms}, "5000 ms"},
		"noise, for a host that pings late": {story{power: 500, pingEvery: 490 * ms, burstAt: 1980 * ms, burst: 30 * ms}, ""},
		"a host that falls silent anyway":   {story{power: 500, pingEvery: 250 * ms, lastPing: 2000 * ms, burstAt: 2100 * ms, burst: 900 * ms}, ""},
		"a fault that stops it anyway":      {story{power: 500, pingEvery: 250 * ms, burstAt: 2100 * ms, burst: 900 * ms, fault: drop("1s"), faultAt: 2050 * ms}, ""},
		"a reboot that stops it anyway":     {story{power: 500, pingEvery: 250 * ms, burstAt: 2100 * ms, burst: 900 * ms, fault: "{on: primary, do: reboot}", faultAt: 2250 * ms}, ""},
		"only with a fault's help":          {story{power: 500, pingEvery: 100 * ms, burstAt: 2400 * ms, burst: 200 * ms, fault: drop("300ms"), faultAt: 2050 * ms}, ""},
		"beside a fault that is no help":    {story{power: 500, pingEvery: 250 * ms, burstAt: 2000 * ms, burst: 260 * ms, fault: "{on: right, do: stall}", faultAt: 1500 * ms}, "260 ms"},
	} {
		t.Run(name, func(t *testing.T) {
			switch breach := c.play(t); {
			case breach == nil && c.want != "":
				t.Error("it was not blamed")
			case breach != nil && (c.want == "" || !strings.Contains(breach.Actual, c.want) || breach.At != c.burstAt):
				t.Errorf("at %v: %v", breach.At, breach)
			}
		})
	}
}
