package formula_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/formula"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

type value struct {
	number float64
	unit   sim.Unit
}

// values is both the names of an expression and what it reads.
type values map[string]value

func (v values) Find(name string) (formula.Term[values], bool) {
	found, ok := v[name]
	return formula.Term[values]{Name: name, Unit: found.unit, Get: func(env values) float64 { return env[name].number }}, ok
}

func (v values) List() []string { return slices.Sorted(maps.Keys(v)) }

var unknown = math.NaN()

var robot = values{
	"left.rpm": {60, sim.Unit{Symbol: "rpm", SI: "rad/s"}}, "imu.gyro_z": {1, sim.Unit{Symbol: "rad/s", SI: "rad/s"}},
	"front.value": {0.25, sim.Unit{Symbol: "m", SI: "m"}}, "ambient": {-4, sim.Unit{Symbol: "°C", SI: "K"}},
	"time": {90, sim.Seconds}, "t_ms": {500, sim.Milliseconds}, "cell.soc": {0.8, sim.Fraction}, "ticks": {7, sim.Plain},
	"mode": {1, sim.Unit{Names: protocol.Modes}}, "yes": {1, sim.Flag}, "no": {0, sim.Flag},
	"unseen": {unknown, sim.Plain}, "maybe": {unknown, sim.Flag}, "côté2.x": {2, sim.Plain},
}

var results = map[string]float64{
	"1 + 2 * 3 - 4 / 8": 6.5, "2 ^ 3 + 2 ** 2": 12, "ticks % 4": 3, "7 % 4": 3, "7 % (2 + 2)": 3, "-ticks": -7, "0x10 + 1e2": 116, "côté2.x": 2,
	"abs(-2) + min(1, 2) + max(1, 2) + hypot(3, 4) + sqrt(4)": 12, "round(1.5) + floor(1.5) + ceil(1.5)": 5, "sin(0) + cos(0) + atan2(0, 1)": 1,
	"1 < ticks <= 7": 1, "1 < ticks < 7": 0, "ticks != 7": 0, "ticks >= 7 && !no": 1, "no || not yes": 0, "yes ? 1 : 2": 1, "no == false": 1,
	"mode == teleop": 1, `mode != "Idle"`: 1, "mode == 1": 1,

	"front.value == 25cm": 1, "250 mm == front.value": 1, "t_ms == 0.5s": 1, "time == 1.5min": 1, "left.rpm == 360deg/s": 1,
	"cell.soc == 80% and yes": 1, "(cell.soc > 80%)": 0, "ticks / 10 == 70%": 1, "ambient == -4°C": 1, "ambient - 1°C": -5,
	"abs(front.value - 20cm) < 51mm": 1, "time + 500ms": 90.5,
	// A quantity takes its unit from its own comparison.
	"time > 1m and 1m > front.value and 1m < front.value + 1": 1, "imu.gyro_z > 0 and 70rpm > left.rpm": 1, "t_ms > 0 and 1s < time": 1,

	"unseen + 1": unknown, "unseen == unseen": unknown, "unseen != 1": unknown, "not maybe": unknown, "maybe ? 1 : 1": unknown, "max(unseen, 1)": unknown,
	"maybe and yes": unknown, "yes and maybe": unknown, "maybe or no": unknown, "no or maybe": unknown, "0 / 0 < 1": unknown,
	"maybe and no": 0, "no and maybe": 0, "maybe or yes": 1, "yes or maybe": 1,
}

func TestResults(t *testing.T) {
	for text, want := range results {
		f, err := formula.Compile(text, robot)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := f.Get(robot); got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

var mistakes = map[string]string{
	"left.rmp > 1": `did you mean "left.rpm"`, "left.speed > 1": "left has rpm", "lfet.rpm > 1": `did you mean "left.rpm"`,
	"mode == telop": `did you mean "teleop"`, "mode > 1": "mode is not a number", "mode = teleop": "compare with ==",
	"ticks > 3,5": "write 3.5", "ticks >": "cannot read", "": "cannot read", "ticks": "not true or false", "1 < 2": "checks nothing",
	"yes + 1 > 0": "not a number", "yes == 1": "compares a number with true or false", "(yes ? 1 : no) > 0": "chooses between",
	"time + 5s and yes": "time + 5s is not true or false", "front.value > 3V": "3V fits no value", "time > 1s and ticks > 1s": "1s fits no value",
	"ambient + 1 > 5K": "write either in °C", "ticks in 1..5": "1 < x < 5", "sqr(ticks) > 1": `did you mean "sqrt"`,
	"abs(1, 2) > ticks": "takes one number", "min(ticks) > 1": "takes two numbers", `ticks == "a"`: "cannot be used here",
	strings.Repeat("yes or ", 300) + "no":                             "longer than the limit",
	strings.Repeat("(", 60) + "yes" + strings.Repeat(" ?: no)", 60):   "too deeply nested",
	strings.Repeat("0 < (", 60) + "yes" + strings.Repeat(") < 2", 60): "too deeply nested",
}

func TestMistakesNameTheFix(t *testing.T) {
	for text, want := range mistakes {
		if _, err := formula.CompileCondition(text, robot); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}

func TestExplainListsEachInputOnce(t *testing.T) {
	f, err := formula.Compile("1 < left.rpm < 9 or mode == idle or no or unseen > 1", robot)
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Explain(robot); got != "left.rpm = 60 rpm, mode = teleop, no = false, unseen = unknown" {
		t.Error(got)
	}
}

func FuzzCompile(f *testing.F) {
	for _, text := range slices.Concat(slices.Sorted(maps.Keys(results)), slices.Sorted(maps.Keys(mistakes))) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		compiled, err := formula.Compile(text, robot)
		if err != nil {
			return
		}
		if got := compiled.Get(robot); compiled.Unit.IsFlag && got != 0 && got != 1 && !math.IsNaN(got) {
			t.Errorf("the condition is %v, with %s", got, compiled.Explain(robot))
		}
	})
}
