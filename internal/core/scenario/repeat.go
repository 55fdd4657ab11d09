package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

const (
	// maxRepeats bounds `times`, multiplied through any nesting.
	maxRepeats = 10_000_000
	// maxIdleRounds is how often in a row a loop's steps may take no time, as
	// when several frames that it expects have come together.
	maxIdleRounds = 1000
)

var errTimelessLoop = errors.New("no time passes in these steps, so they would repeat for ever; add a wait")

func (l *loader) readRepeat(s *step, value *yamlfile.Node) {
	value = framespec.AsMap(value, "times")
	value.Only("times", "for", "until", "within", "steps")
	times, length, until := value.Get("times"), value.Get("for"), value.Get("until")
	if given := slices.DeleteFunc([]*yamlfile.Node{times, length, until}, func(n *yamlfile.Node) bool { return n == nil }); len(given) != 1 {
		value.Errorf("repeat needs exactly one of times, for and until")
	} else if within := value.Get("within"); within != nil && until == nil {
		within.Errorf("\"within\" goes only with \"until\"; remove it")
	}
	count := int(times.Int(1, maxRepeats))
	steps := l.readRepeated(s, value, count)
	s.longest = longestOf(steps) // a loop that time ends finishes its last round
	switch {
	case times != nil:
		s.longest = time.Duration(min(float64(s.longest)*float64(count), float64(forever)))
		s.play = func(r *Run) error { return r.repeatTimes(steps, count) }
	case until != nil:
		conditions := perScope(l, s.robots, func(scope *bodyScope) *expression { return scope.condition(until) })
		within := l.readTime(value.Require("within"), 0)
		s.longest += within
		s.play = func(r *Run) error { return r.repeatUntil(s, steps, conditions, within) }
	default:
		limit := l.readTime(length, 0)
		s.longest += limit
		s.play = func(r *Run) error {
			end := r.stage.Now() + limit
			if len(s.robots) == 0 { // they are in other shards, so the steps may take no time here
				return r.waitUntil(end)
			}
			return r.loop(s, steps, func() (bool, error) { return r.stage.Now() >= end, nil })
		}
	}
}

// readRepeated reads the steps of a loop, which stand inside it or beside it.
// count is 0 for a loop that time ends.
func (l *loader) readRepeated(loop *step, value *yamlfile.Node, count int) []*step {
	outer := l.repeats
	l.depth++
	defer func() { l.repeats, l.depth = outer, l.depth-1 }()
	if l.repeats = min(outer*max(1, count), maxRepeats+1); l.repeats > maxRepeats && outer <= maxRepeats {
		value.Errorf("these steps would run more often than the limit of %d times", maxRepeats)
	}
	list := loop.node.Get("steps")
	if list == nil {
		list = value.Require("steps")
	} else if inside := value.Get("steps"); inside != nil {
		inside.Errorf("this loop has \"steps\" twice; keep one list")
	}
	if list != nil && len(list.OneOrList()) == 0 {
		list.Errorf("there are no steps to repeat")
	}
	return l.readSteps(list, loop.robots)
}

func (r *Run) repeatTimes(steps []*step, count int) error {
	for round := 1; round <= count; round++ {
		if err := r.playSteps(steps); err != nil {
			return err
		}
		// Even steps that take no time must be open to being stopped.
		if round%maxIdleRounds == 0 {
			if err := r.stage.Advance(r.stage.Now(), false); err != nil {
				return err
			}
		}
	}
	return nil
}

// loop plays steps until over, which only time can bring about.
func (r *Run) loop(s *step, steps []*step, over func() (bool, error)) error {
	for idleRounds := 0; idleRounds <= maxIdleRounds; idleRounds++ {
		if isOver, err := over(); isOver {
			return err
		}
		before := r.stage.Now()
		if err := r.playSteps(steps); err != nil {
			return err
		}
		if r.stage.Now() > before {
			idleRounds = 0
		}
	}
	r.current = s.check
	return errTimelessLoop
}

func (r *Run) repeatUntil(s *step, steps []*step, conditions map[*bodyScope]*expression, within time.Duration) error {
	end := r.stage.Now() + within
	return r.loop(s, steps, func() (over bool, failure error) {
		met, late := true, r.stage.Now() >= end
		r.each(s.robots, func(p *probe) {
			if until := conditions[p.scope]; met && until.Get(p) != 1 {
				met = false
				if late {
					failure = p.failureOf(s.check, fmt.Sprintf("%s, within %v", until.Text, within), until.Explain(p))
				}
			}
		})
		return met || late, failure
	})
}
