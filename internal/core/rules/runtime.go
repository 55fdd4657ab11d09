package rules

import (
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

const never = time.Duration(math.MaxInt64)

// Board is what rules can do. Its methods must not call the Runtime.
type Board interface {
	// Drive sets actuators of the primary, by their global indexes.
	Drive(entries []protocol.Entry)
	Stop()
	ShowFace(expression int)
	ShowText(text string)
	// Emit sends an EVENT to the host. It triggers no rule, so rules cannot loop.
	Emit(event string)
	Log(text string)
}

// Runtime is a skill that is running. Rules act in their order in the bundle,
// and one that is triggered again starts its actions over.
type Runtime struct {
	rules  []rule
	board  Board
	states []ruleState
	// latest holds each sensor's last reading, by global index.
	latest map[int]*[protocol.MaxValues]float64
}

type ruleState struct {
	triggerDue time.Duration
	held       bool // its condition was true at the last reading
	next       int  // the action after the wait in progress
	resumeDue  time.Duration
}

// Start begins a skill. Rules with an after_ms of 0 act at the first Tick.
func (s *Skill) Start(now time.Duration, board Board) *Runtime {
	r := &Runtime{rules: s.rules, board: board, states: make([]ruleState, len(s.rules)), latest: map[int]*[protocol.MaxValues]float64{}}
	for i, rule := range s.rules {
		r.states[i] = ruleState{triggerDue: never, resumeDue: never}
		if rule.timed {
			r.states[i].triggerDue = now + rule.after
		}
	}
	return r
}

// NextDue returns when Tick next has work to do.
func (r *Runtime) NextDue() time.Duration {
	due := never
	for _, state := range r.states {
		due = min(due, state.triggerDue, state.resumeDue)
	}
	return due
}

// Tick runs the timers that are due.
func (r *Runtime) Tick(now time.Duration) {
	for i := range r.rules {
		state := &r.states[i]
		if state.resumeDue <= now {
			r.act(now, i)
		}
		if state.triggerDue > now {
			continue
		}
		if every := r.rules[i].every; every > 0 {
			state.triggerDue += (now - state.triggerDue + every) / every * every
		} else {
			state.triggerDue = never
		}
		r.fire(now, i)
	}
}

// Event feeds in an event of the board, or one that the host notified.
func (r *Runtime) Event(now time.Duration, name string) {
	for i := range r.rules {
		if r.rules[i].event == name {
			r.fire(now, i)
		}
	}
}

// Readings feeds in what a SENSE frame carries. A rule on a sensor fires when
// its condition becomes true, or is true at the first reading.
func (r *Runtime) Readings(now time.Duration, readings []protocol.Reading) {
	for i := range readings {
		if r.latest[readings[i].Index] == nil {
			r.latest[readings[i].Index] = new([protocol.MaxValues]float64)
		}
		*r.latest[readings[i].Index] = readings[i].Values
	}
	for i := range r.rules {
		if c, state := r.rules[i].condition, &r.states[i]; c != nil && r.holds(c) != state.held {
			if state.held = !state.held; state.held {
				r.fire(now, i)
			}
		}
	}
}

func (r *Runtime) holds(c *condition) bool {
	values := r.latest[c.sensor]
	return values != nil && c.above < values[c.axis] && values[c.axis] < c.below
}

func (r *Runtime) fire(now time.Duration, rule int) {
	for i := range r.rules[rule].guards {
		if !r.holds(&r.rules[rule].guards[i]) {
			return
		}
	}
	r.states[rule].next = 0
	r.act(now, rule)
}

// act does a rule's actions, up to its next wait.
func (r *Runtime) act(now time.Duration, rule int) {
	state, actions := &r.states[rule], r.rules[rule].actions
	for state.resumeDue = never; state.next < len(actions) && state.resumeDue == never; state.next++ {
		if a := actions[state.next]; a.do != nil {
			a.do(r.board)
		} else {
			state.resumeDue = now + a.wait
		}
	}
}
