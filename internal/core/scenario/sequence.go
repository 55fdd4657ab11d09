package scenario

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// sequence is one robot's way through steps that only look: an `expect` by
// itself or, in a fleet, a row of `expect` and `let` steps. The robot takes each
// as soon as it has finished the one before, without waiting for the others, so
// that its `let` reads its own instant and not that of the slowest robot.
type sequence struct {
	steps []*step
	// outcomes has an entry for each step that has ended: nil, or its failure.
	outcomes []*Failure
}

// joinSequences finds the rows of steps that each robot takes at its own pace.
func (l *loader) joinSequences(steps []*step) {
	for first := 0; first < len(steps) && len(l.robots) > 1; first++ {
		if steps[first].expectations == nil {
			continue
		}
		end := first + 1
		for end < len(steps) && (steps[end].expectations != nil || steps[end].assignments != nil) {
			end++
		}
		// A `let` that only marks the start of an action must be taken with that action.
		beforeAction := end < len(steps) && steps[end].kind.role != observes
		for beforeAction && steps[end-1].assignments != nil && !steps[end-1].readsVariable {
			end--
		}
		row := steps[first:end]
		if slices.ContainsFunc(row[1:], func(s *step) bool { return s.assignments != nil || s.readsVariable }) {
			for place, s := range row {
				s.sequence, s.place = row, place
			}
		}
		first = end - 1
	}
}

// noteVariables marks a step if an expression of it reads what `let` has kept.
func (l *loader) noteVariables(s *step, e *expression) {
	s.readsVariable = s.readsVariable || e != nil && slices.ContainsFunc(e.Inputs, func(input term) bool {
		_, kept := l.variables[input.Name]
		return kept
	})
}

// playInSequence starts every robot on the step's sequence if it is the first
// of that, calls await, and ends the sequence if it is the last.
func (r *Run) playInSequence(s *step, await func() error) error {
	robots := r.everyone
	if len(s.sequence) == 1 {
		robots = s.robots
	}
	if s.place == 0 {
		r.each(robots, func(p *probe) {
			p.sequence = sequence{s.sequence, p.sequence.outcomes[:0]}
			p.proceed(false)
		})
	}
	err := await()
	if err != nil || s.place == len(s.sequence)-1 {
		r.each(robots, (*probe).endSequence)
	}
	return err
}

// proceed takes the robot as far through its sequence as it can go now. settled
// is as for watch.look.
func (p *probe) proceed(settled bool) {
	for q := &p.sequence; len(q.outcomes) < len(q.steps); {
		s := q.steps[len(q.outcomes)]
		switch {
		case !s.robots.has(p.index):
			q.outcomes = append(q.outcomes, nil)
		case s.assignments != nil:
			s.assignments[p.scope](p)
			q.outcomes = append(q.outcomes, nil)
		default:
			if p.watch.expectation == nil {
				p.startWatch(s.expectations[p.scope])
			}
			if p.watch.look(p, settled); p.watch.pending() {
				return
			}
			q.outcomes = append(q.outcomes, p.watch.failure)
			// The last one ends with the fleet's step, which may go on.
			if len(q.outcomes) < len(q.steps) {
				p.endWatch()
			}
		}
	}
}

// endSequence stops a robot that `at_least` has left behind, which still gets
// the values of its `let` steps.
func (p *probe) endSequence() {
	for _, s := range p.sequence.steps[len(p.sequence.outcomes):] {
		if s.assignments != nil && s.robots.has(p.index) {
			s.assignments[p.scope](p)
		}
	}
	p.endWatch()
	if p.sequence.steps[0].expectations != nil {
		p.checkedAt = p.robot.Now()
	}
	p.sequence = sequence{outcomes: p.sequence.outcomes[:0]}
}

func (l *loader) readLet(s *step, value *yamlfile.Node) {
	s.assignments = perScope(l, s.robots, func(scope *bodyScope) action {
		var slots []int
		var sources []*expression
		for _, field := range readEntries(value, "before: left.ticks") {
			source := scope.expression(field.Value)
			if source == nil {
				source = &expression{}
			}
			l.noteVariables(s, source)
			slots, sources = append(slots, l.declare(scope, field.Key, source)), append(sources, source)
		}
		return func(p *probe) {
			for i, source := range sources {
				p.variables[slots[i]], _ = p.evaluate(s.check, source)
			}
		}
	})
	s.sequence = []*step{s}
	s.play = func(r *Run) error { return r.playInSequence(s, func() error { return nil }) }
}
