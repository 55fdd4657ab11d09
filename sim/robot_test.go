package sim_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// driving returns a robot that the reference host drives in a left turn.
func driving(t testing.TB, config sim.Config, hostConfig host.Config) (*sim.Bench, *host.Host) {
	t.Helper()
	robot, err := sim.New(config)
	if err != nil {
		t.Fatal(err)
	}
	hostConfig.Profile = config.Profile
	h := host.New(hostConfig)
	bench := sim.NewBench(robot, h)
	bench.Run(100 * time.Millisecond)
	for _, m := range simtest.Teleop(0, 400, actuator(config.Body, "right"), 800) {
		if err := h.Send(m); err != nil {
			t.Fatal(err)
		}
	}
	return bench, h
}

func actuator(body *bodies.Body, id string) int {
	return slices.Index(framespec.PartNames(body, 0).Actuators, id)
}

func TestDrivingShowsOnTheWire(t *testing.T) {
	scrambled, err := os.ReadFile("../protocol/testdata/scrambled.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"isaac", "rover"} {
		for profileName, profile := range map[string]string{"default": "", "scrambled": string(scrambled)} {
			t.Run(name+" "+profileName, func(t *testing.T) {
				body := simtest.Body(t, name)
				bench, h := driving(t, sim.Config{Body: body, Profile: simtest.Profile(t, profile)}, host.Config{})
				vbat := slices.Index(framespec.PartNames(body, 0).Sensors, "vbat")
				atRest, _ := h.Reading(vbat)
				bench.Run(3 * time.Second)
				left, _ := h.Ticks(0)
				right, _ := h.Ticks(actuator(body, "right"))
				imu, _ := h.Reading(0)
				loaded, _ := h.Reading(vbat)
				if left < 1000 || right < left*3/2 || imu.Values[5] < 1 || loaded.Values[0] > atRest.Values[0]-0.005 || h.Unreadable > 0 {
					t.Errorf("ticks %d and %d, IMU %v, cell %v then %v, %d unreadable frames",
						left, right, imu.Values, atRest.Values[0], loaded.Values[0], h.Unreadable)
				}
			})
		}
	}
}

func TestTheSeedAndNumberFixEveryByte(t *testing.T) {
	run := func(seed uint64, number int, stride time.Duration) string {
		hash := sha256.New()
		bench, _ := driving(t, sim.Config{Body: simtest.Body(t, "rover"), Seed: seed, Number: number}, host.Config{
			OnFrame: func(at time.Duration, _ protocol.Direction, frame protocol.Frame, _ protocol.Message) {
				fmt.Fprintf(hash, "%d %x", at, frame)
			},
		})
		for range 2100 * time.Millisecond / stride {
			bench.Run(stride)
		}
		return string(hash.Sum(nil))
	}
	first := run(1, 0, 2100*time.Millisecond)
	if run(1, 0, 7*time.Millisecond) != first {
		t.Error("the same seed gave other bytes when advanced in small steps")
	}
	if run(2, 0, 700*time.Millisecond) == first || run(1, 1, 700*time.Millisecond) == first {
		t.Error("another seed or robot gave the same bytes")
	}
}

func TestASteadyRobotAllocatesNothing(t *testing.T) {
	for _, name := range []string{"isaac", "rover"} {
		bench, h := driving(t, sim.Config{Body: simtest.Body(t, name)}, host.Config{})
		command := simtest.Actuate(0, 400, 1, 900)
		second := func() {
			_ = h.Send(command)
			bench.Run(time.Second)
		}
		for range 20 {
			second()
		}
		if allocations := testing.AllocsPerRun(5, second); allocations > 0 {
			t.Errorf("%s: %v allocations a second", name, allocations)
		}
	}
}

func TestMQTTBacksOffWithJitter(t *testing.T) {
	waits := func(number int, session time.Duration) (waits []time.Duration) {
		robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.MQTT}, Number: number})
		if err != nil {
			t.Fatal(err)
		}
		for failedAt := time.Duration(0); len(waits) < 8; {
			robot.Advance(robot.NextDue())
			if !slices.ContainsFunc(robot.TakeEffects(), func(e sim.Effect) bool { return e.Kind == sim.Open }) {
				continue
			}
			waits = append(waits, robot.Now()-failedAt)
			if session > 0 {
				simtest.Apply(t, robot, sim.Input{At: robot.Now(), Kind: sim.LinkUp, Text: "broker"})
			}
			failedAt = robot.Now() + session
			simtest.Apply(t, robot, sim.Input{At: failedAt, Kind: sim.LinkDown, Text: "gone"})
		}
		return waits
	}
	const ms = time.Millisecond
	growing := []time.Duration{0, 250 * ms, 500 * ms, 1000 * ms, 2000 * ms, 4000 * ms, 4000 * ms, 4000 * ms}
	steady := append([]time.Duration{0}, slices.Repeat([]time.Duration{250 * ms}, 7)...)
	for session, ceilings := range map[time.Duration][]time.Duration{0: growing, time.Second: growing, time.Minute: steady} {
		for i, wait := range waits(0, session) {
			if wait < ceilings[i]/2 || wait > ceilings[i] {
				t.Errorf("sessions of %v: wait %d is %v, want half to all of %v", session, i, wait, ceilings[i])
			}
		}
	}
	if slices.Equal(waits(0, 0), waits(1, 0)) {
		t.Error("two robots back off in step")
	}
}

func TestAMissingTransportNamesTheFix(t *testing.T) {
	_, err := sim.New(sim.Config{Body: simtest.Body(t, "arm"), Links: []sim.Link{sim.MQTT}})
	if err == nil || !strings.Contains(err.Error(), "wifi-mqtt") {
		t.Errorf("got %v", err)
	}
}

func TestRosterKeepsTopicsApart(t *testing.T) {
	isaac, twin := simtest.Body(t, "isaac"), simtest.Body(t, "extends: isaac\nsim: {cell: {soc: 5%}}")
	ids := func(roster scenario.Roster) (ids []string) {
		configs, err := roster.Configs(sim.Config{})
		if err != nil {
			t.Fatal(err)
		}
		for _, config := range configs {
			robot, _ := sim.New(config)
			ids = append(ids, robot.ID())
		}
		return ids
	}
	hash := fmt.Sprintf("0x%x", isaac.Hash)
	if got := ids(scenario.Roster{Bodies: []*bodies.Body{isaac, simtest.Body(t, "rover")}, Count: 1}); got[0] != hash {
		t.Errorf("a lone robot is on %s", got[0])
	}
	if got := ids(scenario.Roster{Bodies: []*bodies.Body{isaac}, Count: 2, Unregistered: true}); got[0] != hash || got[1] != hash {
		t.Errorf("unregistered robots are on %s", got)
	}
	pair := ids(scenario.Roster{Bodies: []*bodies.Body{isaac, twin}, Count: 2})
	if four := ids(scenario.Roster{Bodies: []*bodies.Body{isaac}, Count: 4}); !slices.Equal(pair, four) ||
		len(slices.Compact(slices.Sorted(slices.Values(append(four, hash))))) != 5 {
		t.Errorf("ids %s and %s", pair, four)
	}
}

// BenchmarkDriving reports simulated seconds per second, with the reference
// host decoding every frame.
func BenchmarkDriving(b *testing.B) {
	for _, name := range []string{"isaac", "rover"} {
		b.Run(name, func(b *testing.B) {
			bench, _ := driving(b, sim.Config{Body: simtest.Body(b, name)}, host.Config{})
			for b.Loop() {
				bench.Run(time.Second)
				if bench.Robot.Physics().Cell().SoC < 0.3 {
					bench.Robot.Physics().SetSoC(0.8)
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "robot-s/s")
		})
	}
}
