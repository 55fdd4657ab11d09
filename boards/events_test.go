package boards_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestEveryDisplayOp(t *testing.T) {
	r := simtest.New(t, "isaac")
	shows := func(op int, args string, display boards.Display) {
		t.Helper()
		want(t, "replies", r.Send(&protocol.CmdDisplay{Op: op, Args: []byte(args)}), nil)
		want(t, "display", r.Robot.Board(0).Display(), display)
	}
	for face := range 14 {
		shows(0, string(rune(face)), boards.Display{Face: face, Brightness: 255})
	}
	shows(5, "\x40", boards.Display{Face: 13, Brightness: 64})
	shows(4, "", boards.Display{Face: 13, Brightness: 64, Prompt: true})
	shows(1, "hé", boards.Display{Face: boards.NoFace, Text: "hé", Brightness: 64})
	shows(2, "", boards.Display{Face: boards.NoFace, Brightness: 64})
	wantErr(t, "expression 14", r.Send(&protocol.CmdDisplay{Args: []byte{14}}), 8)
	wantErr(t, "op 9", r.Send(&protocol.CmdDisplay{Op: 9}), 8)
	wantErr(t, "event 99", r.Send(&protocol.CmdDisplay{Op: 3, Args: []byte{99}}), 8)
	wantErr(t, "no expression", r.Send(&protocol.CmdDisplay{}), 2)
	wantErr(t, "no display", simtest.New(t, "rover").Send(&protocol.CmdDisplay{Op: 2}), 8)
}

func TestEachHandlingGivesItsEventAndNoOther(t *testing.T) {
	type step struct {
		name  string
		value float64
	}
	for event, steps := range map[string][]step{
		"shake":    {{"chassis.shaking", 15}, {"chassis.shaking", 0}},
		"pickup":   {{"chassis.lifted", 1}, {"chassis.lifted", 0}},
		"tilt":     {{"chassis.pitch", 0.9}, {"chassis.pitch", 0}},
		"tap":      nil,
		"button_a": {{"a.pressed", 1}, {"a.pressed", 0}},
		"button_b": {{"b.pressed", 1}, {"b.pressed", 0}},
	} {
		for seed := range uint64(10) {
			r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Seed: seed})
			r.Run(s + 10*ms*time.Duration(seed))
			if steps == nil {
				r.Robot.Physics().Tap()
			}
			for _, step := range steps {
				r.Set(step.name, step.value)
				r.Run(1500 * ms)
			}
			r.Run(s)
			want(t, "events", events(r.Tap), []string{event})
		}
	}
}

func TestDrivingIntoWallsGivesNoMotionEvent(t *testing.T) {
	r := simtest.New(t, "isaac")
	r.Send(&protocol.CmdMode{Mode: protocol.ModeCalibrate})
	for _, power := range [][2]int{{1000, 1000}, {-1000, -1000}, {1000, -1000}} {
		r.Send(simtest.Actuate(0, power[0], 1, power[1]))
		r.Run(6 * s)
	}
	want(t, "events", events(r.Tap), nil)
}

func TestASecondarysEventIsRelayed(t *testing.T) {
	r := simtest.New(t, "rover")
	press(r, "grip")
	want(t, "events", events(r.Tap), []string{"touch"})
}

func TestChargingAndTheNTC(t *testing.T) {
	r := simtest.New(t, "isaac")
	const ntc = 5
	r.Set("cell.soc", 0.99)
	r.Set("cell.speed", 100)
	r.Set("charger.plugged", 1)
	r.Run(30 * s)
	want(t, "events", events(r.Tap), []string{"charging", "charged"})
	if len(readingsOf(r.Tap)[ntc]) == 0 {
		t.Error("no NTC reading while charging")
	}
	r.Got = nil
	r.Run(120 * s)
	want(t, "NTC readings in two minutes of pulses", len(readingsOf(r.Tap)[ntc]), 2)
}

func TestPowerRolesCameWithRevision12(t *testing.T) {
	r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac").With(bodies.Override{Revision: bodies.Rev11})})
	r.Run(s)
	want(t, "sensors reported", slices.Sorted(maps.Keys(readingsOf(r.Tap))), []int{0, 1, 2, 7, 8, 9})
}

func TestAFlatCellWarnsShutsDownAndPowerBootsItAgain(t *testing.T) {
	for _, soc := range []float64{0.06, 0} {
		r := simtest.New(t, "isaac")
		r.Set("cell.soc", soc)
		r.Set("cell.speed", 200)
		r.Run(60 * s)
		want(t, "events", events(r.Tap), []string{"low_battery"})
		want(t, "on, connected and boots", []float64{r.Get("on"), r.Get("connected"), r.Get("boots")}, []float64{0, 0, 1})
		r.Got = nil
		r.Set("charger.plugged", 1)
		r.Run(s)
		want(t, "HELLOs", len(simtest.Only[*protocol.Hello](r.Tap)), 1)
		want(t, "events after the boot", events(r.Tap), []string{"charging"})
	}
}

func TestAStallOnAWeakCellBrownsTheBoardOut(t *testing.T) {
	for worn, boots := range map[string]float64{"100%": 1, "4000%": 2} {
		r := simtest.New(t, "isaac")
		r.Set("cell.soc", 0.2)
		r.Fault("{on: cell, do: ageing, resistance: " + worn + "}")
		r.Fault("{on: left, do: stall}")
		r.Fault("{on: right, do: stall}")
		r.Send(simtest.Teleop(0, 1000, 1, 1000)...)
		r.Run(2 * s)
		want(t, "boots at a resistance of "+worn, r.Get("boots"), boots)
	}
}
