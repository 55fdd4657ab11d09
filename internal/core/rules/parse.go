// Package rules is the on-board rule runtime of skills (section 2.8).
//
// The upstream schema of a bundle is not known, so this one is assumed; see
// docs/skills.md. Any JSON object loads, and what is not understood is named.
package rules

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Limits on a bundle.
const (
	MaxBytes       = 1 << 20
	maxRules       = 256
	shortestPeriod = 10 * time.Millisecond
	longestWaitMs  = 24 * 60 * 60 * 1000
)

// ErrNotAnObject is the one way in which a bundle fails to load.
var ErrNotAnObject = errors.New("the bundle is not a JSON object")

// Skill is the rules of a bundle that were understood.
type Skill struct {
	rules []rule
	// Ignored names each rule that was not, and says why.
	Ignored []string
}

type rule struct {
	trigger
	guards  []condition
	actions []action
}

// trigger is exactly one of an event, a condition becoming true, and a timer.
type trigger struct {
	event        string
	condition    *condition
	timed        bool
	after, every time.Duration
}

type condition struct {
	sensor, axis int
	above, below float64
}

// action is a pause, or something to do to the board.
type action struct {
	wait time.Duration
	do   func(Board)
}

// The JSON form.
type (
	ruleText struct {
		Name string          `json:"name"`
		On   triggerText     `json:"on"`
		If   []conditionText `json:"if"`
		Do   []actionText    `json:"do"`
	}
	triggerText struct {
		conditionText
		Event   string   `json:"event"`
		AfterMs *float64 `json:"after_ms"`
		EveryMs *float64 `json:"every_ms"`
	}
	conditionText struct {
		Sensor string   `json:"sensor"`
		Axis   string   `json:"axis"`
		Above  *float64 `json:"above"`
		Below  *float64 `json:"below"`
	}
	actionText struct {
		Drive  map[string]float64 `json:"drive"`
		Stop   bool               `json:"stop"`
		Face   string             `json:"face"`
		Text   *string            `json:"text"`
		Emit   string             `json:"emit"`
		Log    string             `json:"log"`
		WaitMs *float64           `json:"wait_ms"`
	}
)

type parser struct {
	body    *bodies.Body
	profile *protocol.Profile
}

// Parse reads a bundle for the primary board of a body.
func Parse(bundle []byte, body *bodies.Body, profile *protocol.Profile) (*Skill, error) {
	var top map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(bundle, []byte("\uFEFF")), &top); err != nil || top == nil {
		return nil, ErrNotAnObject
	}
	var texts []json.RawMessage
	if err := json.Unmarshal(top["rules"], &texts); err != nil {
		return &Skill{Ignored: []string{`the whole bundle (it has no list "rules")`}}, nil
	}
	skill := &Skill{}
	if len(texts) > maxRules {
		texts, skill.Ignored = texts[:maxRules], []string{fmt.Sprintf("all past the first %d rules", maxRules)}
	}
	for i, text := range texts {
		r, err := parser{body, profile}.rule(text)
		if err == nil {
			skill.rules = append(skill.rules, r)
			continue
		}
		var named struct{ Name, ID string }
		_ = json.Unmarshal(text, &named) // a rule need not have a name
		label := fmt.Sprintf("rule %d", i+1)
		if name := cmp.Or(named.Name, named.ID); name != "" {
			label += fmt.Sprintf(" %.40q", name)
		}
		skill.Ignored = append(skill.Ignored, fmt.Sprintf("%s (%.100s)", label, strings.TrimPrefix(err.Error(), "json: ")))
	}
	return skill, nil
}

func (p parser) rule(data []byte) (r rule, err error) {
	var text ruleText
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&text); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return r, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "a rule"), mismatch.Value)
		}
		return r, err
	}
	if r.trigger, err = p.trigger(text.On); err != nil {
		return r, err
	}
	for _, guard := range text.If {
		c, err := p.condition(guard)
		if err != nil {
			return r, err
		}
		r.guards = append(r.guards, *c)
	}
	for _, step := range text.Do {
		a, err := p.action(step)
		if err != nil {
			return r, err
		}
		r.actions = append(r.actions, a)
	}
	if r.actions == nil {
		return r, errors.New(`it has nothing under "do"`)
	}
	return r, nil
}

func count(given ...bool) int { return len(slices.DeleteFunc(given, func(b bool) bool { return !b })) }

func milliseconds(key string, ms *float64, least time.Duration) (time.Duration, error) {
	if length := time.Duration(min(*ms, longestWaitMs) * float64(time.Millisecond)); *ms >= 0 && length >= least && *ms <= longestWaitMs {
		return length, nil
	}
	return 0, fmt.Errorf("%s must be from %d to %d", key, least.Milliseconds(), longestWaitMs)
}

func (p parser) trigger(text triggerText) (t trigger, err error) {
	switch {
	case count(text.Event != "", text.conditionText != conditionText{}, text.AfterMs != nil, text.EveryMs != nil) != 1:
		err = errors.New(`"on" needs exactly one of event, sensor, after_ms and every_ms`)
	case text.Event != "":
		t.event, err = text.Event, known("event", text.Event, p.profile.Events)
	case text.AfterMs != nil:
		t.timed = true
		t.after, err = milliseconds("after_ms", text.AfterMs, 0)
	case text.EveryMs != nil:
		t.every, err = milliseconds("every_ms", text.EveryMs, shortestPeriod)
		t.timed, t.after = true, t.every
	default:
		t.condition, err = p.condition(text.conditionText)
	}
	return t, err
}

func known(what, name string, table *protocol.Table) error {
	if _, ok := table.Code(name); !ok {
		return fmt.Errorf("there is no %s %q", what, name)
	}
	return nil
}

func (p parser) condition(text conditionText) (*condition, error) {
	c := &condition{above: *cmp.Or(text.Above, new(math.Inf(-1))), below: *cmp.Or(text.Below, new(math.Inf(1)))}
	if c.sensor = p.body.SensorIndex(text.Sensor); c.sensor < 0 {
		return nil, fmt.Errorf("there is no sensor %q", text.Sensor)
	}
	if text.Above == nil && text.Below == nil {
		return nil, fmt.Errorf("the condition on %q has neither above nor below", text.Sensor)
	}
	if isMotion := p.body.Sensors[c.sensor].Class == bodies.Motion; isMotion || text.Axis != "" {
		if c.axis = slices.Index(protocol.MotionAxes, text.Axis); c.axis < 0 || !isMotion {
			return nil, fmt.Errorf("%q has no axis %q", text.Sensor, text.Axis)
		}
	}
	return c, nil
}

func (p parser) action(text actionText) (a action, err error) {
	switch {
	case count(text.Drive != nil, text.Stop, text.Face != "", text.Text != nil, text.Emit != "", text.Log != "", text.WaitMs != nil) != 1:
		err = errors.New("an action needs exactly one of drive, stop, face, text, emit, log and wait_ms")
	case (text.Face != "" || text.Text != nil) && !p.body.Boards[0].HasRole(bodies.Display):
		err = errors.New("the board has no display")
	case text.Drive != nil:
		a.do, err = p.drive(text.Drive)
	case text.Stop:
		a.do = Board.Stop
	case text.Face != "":
		face, _ := protocol.Expressions.Code(text.Face)
		a.do, err = func(b Board) { b.ShowFace(face) }, known("face", text.Face, protocol.Expressions)
	case text.Text != nil:
		a.do = func(b Board) { b.ShowText(*text.Text) }
	case text.Emit != "":
		a.do, err = func(b Board) { b.Emit(text.Emit) }, known("event", text.Emit, p.profile.Events)
	case text.Log != "":
		a.do = func(b Board) { b.Log(text.Log) }
	default:
		a.wait, err = milliseconds("wait_ms", text.WaitMs, time.Millisecond)
	}
	return a, err
}

func (p parser) drive(values map[string]float64) (func(Board), error) {
	var entries []protocol.Entry
	for _, id := range slices.Sorted(maps.Keys(values)) {
		index := slices.IndexFunc(p.body.Actuators, func(a bodies.Actuator) bool { return a.ID == id })
		if index < 0 {
			return nil, fmt.Errorf("there is no actuator %q", id)
		} else if p.body.Actuators[index].Board != 0 {
			return nil, fmt.Errorf("%q is on a secondary, which takes no commands in skill mode", id)
		}
		value := max(math.MinInt32, min(math.Round(values[id]), math.MaxInt32))
		entries = append(entries, protocol.Entry{Index: index, Value: int(value)})
	}
	return func(b Board) { b.Drive(entries) }, nil
}
