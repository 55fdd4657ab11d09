package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// These are sensors of isaac.yaml.
const imu, front, vbat = 0, 1, 2

func parseForIsaac(t *testing.T, bundle string) (*Skill, error) {
	body := transporttest.Must(bodies.Load(nil, "isaac", bodies.Options{}))(t)
	return Parse([]byte(bundle), body, protocol.DefaultProfile())
}

// fakeBoard runs a skill, and notes each action with its time in milliseconds.
type fakeBoard struct {
	runtime *Runtime
	now     time.Duration
	actions []string
}

func (b *fakeBoard) note(action string) {
	b.actions = append(b.actions, fmt.Sprint(b.now.Milliseconds(), " ", action))
}
func (b *fakeBoard) Drive(entries []protocol.Entry) { b.note(fmt.Sprint("drive ", entries)) }
func (b *fakeBoard) Stop()                          { b.note("stop") }
func (b *fakeBoard) ShowFace(expression int)        { b.note(fmt.Sprint("face ", expression)) }
func (b *fakeBoard) ShowText(text string)           { b.note("text " + text) }
func (b *fakeBoard) Emit(event string)              { b.note("emit " + event) }
func (b *fakeBoard) Log(text string)                { b.note(text) }

func startRules(t *testing.T, rules string) *fakeBoard {
	t.Helper()
	skill, err := parseForIsaac(t, `{"rules": [`+rules+`]}`)
	if err != nil || skill.Ignored != nil {
		t.Fatalf("got %+v, error %v", skill, err)
	}
	b := new(fakeBoard)
	b.runtime = skill.Start(0, b)
	return b
}

// runTo ticks at each time that the runtime asks for, up to ms.
func (b *fakeBoard) runTo(ms time.Duration) {
	for b.runtime.NextDue() <= ms*time.Millisecond {
		b.now = b.runtime.NextDue()
		b.runtime.Tick(b.now)
	}
	b.now = ms * time.Millisecond
}

// read gives the runtime a reading, 10 ms on.
func (b *fakeBoard) read(sensor int, values ...float64) {
	b.now += 10 * time.Millisecond
	reading := protocol.Reading{Index: sensor}
	copy(reading.Values[:], values)
	b.runtime.Readings(b.now, []protocol.Reading{reading})
}

func (b *fakeBoard) want(t *testing.T, actions ...string) {
	t.Helper()
	if !slices.Equal(b.actions, actions) {
		t.Errorf("got %q, want %q", b.actions, actions)
	}
}

func TestEachActionReachesTheBoardInOrder(t *testing.T) {
	b := startRules(t, `{"on": {"after_ms": 0}, "do": [{"drive": {"right": -1e12, "left": 299.6}}, {"face": "happy"},
		{"wait_ms": 40}, {"text": ""}, {"emit": "reward"}, {"log": "done"}, {"stop": true}]}`)
	b.runTo(1000)
	happy, _ := protocol.Expressions.Code("happy")
	b.want(t, "0 drive [{0 300} {1 -2147483648}]", fmt.Sprint("0 face ", happy), "40 text ", "40 emit reward", "40 done", "40 stop")
}

func TestTimersKeepTheirPhaseAndDoNotCatchUp(t *testing.T) {
	b := startRules(t, `{"on": {"every_ms": 100}, "do": [{"log": "every"}]}, {"on": {"after_ms": 200}, "do": [{"log": "once"}]}`)
	b.runTo(200)
	b.now = 750 * time.Millisecond
	b.runtime.Tick(b.now)
	b.runTo(800)
	b.want(t, "100 every", "200 every", "200 once", "750 every", "800 every")
}

func TestARuleThatIsTriggeredAgainStartsOver(t *testing.T) {
	b := startRules(t, `{"on": {"event": "tap"}, "do": [{"emit": "tap"}, {"wait_ms": 100}, {"stop": true}]}`)
	b.runtime.Event(b.now, "tap")
	b.runTo(60)
	b.runtime.Event(b.now, "tap")
	b.runtime.Event(b.now, "shake")
	b.runTo(1000)
	b.want(t, "0 emit tap", "60 emit tap", "160 stop")
}

func TestASensorRuleFiresWhenItsConditionBecomesTrue(t *testing.T) {
	b := startRules(t, `{"on": {"sensor": "front", "above": 1, "below": 3}, "do": [{"log": "near"}]},
		{"on": {"sensor": "imu", "axis": "accel_z", "below": 0}, "do": [{"log": "upside down"}]}`)
	for _, distance := range []float64{2, 2.5, 3, 2, 1} {
		b.read(front, distance)
	}
	b.read(imu, -1, -1, 9)
	b.read(imu, 1, 1, -9)
	b.want(t, "10 near", "40 near", "70 upside down")
}

func TestAGuardNeedsAReadingThatMeetsIt(t *testing.T) {
	b := startRules(t, `{"on": {"event": "tap"}, "if": [{"sensor": "vbat", "below": 3.5}], "do": [{"log": "tired"}]}`)
	b.runtime.Event(b.now, "tap")
	for _, volts := range []float64{4, 3} {
		b.read(vbat, volts)
		b.runtime.Event(b.now, "tap")
	}
	b.want(t, "20 tired")
}

func TestARuleThatIsNotUnderstoodIsNamedAndTheRestRun(t *testing.T) {
	const on, do = `"on": {"event": "tap"}`, `"do": [{"stop": true}]`
	for rule, want := range map[string]string{
		`7`:                                     "rule 1 (a rule cannot be a JSON number)",
		`{"name": "idle", ` + on + `}`:          `rule 1 "idle" (it has nothing under "do")`,
		`{"when": 1}`:                           `unknown field "when"`,
		`{` + do + `}`:                          `"on" needs exactly one of`,
		`{"on": {"event": "wink"}}`:             `there is no event "wink"`,
		`{"on": {"every_ms": 9}}`:               "every_ms must be from 10 to 86400000",
		`{"on": {"after_ms": 1e300}}`:           "after_ms must be from 0 to",
		`{"on": {"sensor": "front"}}`:           "neither above nor below",
		`{"on": {"sensor": "imu", "above": 1}}`: `"imu" has no axis ""`,
		`{` + on + `, "if": [{"sensor": "nose", "above": 1}]}`: `there is no sensor "nose"`,
		`{` + on + `, "do": [{"stop": true, "log": "x"}]}`:     "an action needs exactly one of",
		`{` + on + `, "do": [{"drive": {"tail": 1}}]}`:         `there is no actuator "tail"`,
		`{` + on + `, "do": [{"face": "smug"}]}`:               `there is no face "smug"`,
		`{` + on + `, "do": [{"wait_ms": 0}]}`:                 "wait_ms must be from 1 to",
	} {
		skill := transporttest.Must(parseForIsaac(t, `{"rules": [`+rule+`, {`+on+`, `+do+`}]}`))(t)
		if len(skill.Ignored) != 1 || !strings.Contains(skill.Ignored[0], want) {
			t.Errorf("%s: ignored %q, want %s", rule, skill.Ignored, want)
		}
		b := new(fakeBoard)
		skill.Start(0, b).Event(0, "tap")
		b.want(t, "0 stop")
	}
}

func TestAnyObjectLoadsAndNothingElse(t *testing.T) {
	for _, bundle := range []string{"", "null", "[]", `{"rules": [`} {
		if _, err := parseForIsaac(t, bundle); !errors.Is(err, ErrNotAnObject) {
			t.Errorf("%q gives the error %v", bundle, err)
		}
	}
	const rule = `{"on": {"event": "tap"}, "do": [{"stop": true}]}`
	for bundle, want := range map[string]string{
		"\uFEFF{}": `the whole bundle (it has no list "rules")`,
		`{"rules": [` + strings.Repeat(rule+",", 256) + rule + `]}`: "all past the first 256 rules",
	} {
		if got := transporttest.Must(parseForIsaac(t, bundle))(t).Ignored; !slices.Equal(got, []string{want}) {
			t.Errorf("ignored %q, want %s", got, want)
		}
	}
}
