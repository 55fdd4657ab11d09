package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// defaultWithin is how long a frame or a line of output may take to come.
const defaultWithin = time.Second

var subjects = []string{"that", "frame", "no_frame", "host_output"}

func (l *loader) readExpect(s *step, node *yamlfile.Node) {
	node = framespec.AsMap(node, "that")
	var given []string
	for _, subject := range subjects {
		if node.Get(subject) != nil {
			given = append(given, subject)
		}
	}
	keys := slices.Concat(subjects, []string{"within", "for", "at_least", "robots"})
	if node.Get("frame") != nil || node.Get("no_frame") != nil {
		keys = append(keys, "on", "dir", "count")
	}
	if !node.Only(keys...) {
		return
	}
	if len(given) != 1 {
		node.Errorf("say what to expect with exactly one of %s", strings.Join(subjects, ", "))
		return
	}
	if given[0] == "host_output" {
		l.readHostOutput(s, node)
		return
	}
	s.robots = l.readSelection(node.Get("robots"), s.robots)
	needed := l.readQuorum(node.Get("at_least"), s.robots)
	s.expectations = perScope(l, s.robots, func(scope *bodyScope) *expectation {
		e := &expectation{check: s.check}
		if that := node.Get("that"); that != nil {
			l.readThat(e, scope, node)
		} else {
			l.readFrameExpectation(e, scope, node)
		}
		l.noteVariables(s, e.that)
		s.longest = max(s.longest, e.within+e.hold)
		return e
	})
	s.sequence = []*step{s}
	s.play = func(r *Run) error { return r.playInSequence(s, func() error { return r.expect(s, needed) }) }
}

func (l *loader) readThat(e *expectation, scope *bodyScope, node *yamlfile.Node) {
	e.that, e.expected = scope.condition(node.Get("that")), node.Get("that").Text
	if e.within = l.readTime(node.Get("within"), 0); e.within > 0 {
		e.expected += fmt.Sprintf(", within %v", e.within)
	}
	if e.hold = l.readTime(node.Get("for"), 0); e.hold > 0 {
		e.expected += fmt.Sprintf(", for %v", e.hold)
	}
}

func (l *loader) readFrameExpectation(e *expectation, scope *bodyScope, node *yamlfile.Node) {
	absent := node.Get("no_frame") != nil
	frame := framespec.AsMap(cmp.Or(node.Get("frame"), node.Get("no_frame")), "type")
	e.pattern = scope.readPattern(frame, node)
	pattern := scope.patterns[e.pattern]
	scope.await(e.pattern, l.stretch)

	count, amount := cmp.Or(node.Get("count"), frame.Get("count")), "a frame"
	e.bounds = atLeast(1)
	switch {
	case absent && count != nil:
		count.Errorf("no_frame already means a count of 0; remove this")
	case absent:
		e.bounds, amount = framespec.Bounds{}, "no frame"
	case count != nil:
		e.bounds, amount = framespec.ReadBounds(count), count.Text+" frame(s)"
	}
	within, hold := node.Get("within"), node.Get("for")
	if within != nil && hold != nil {
		hold.Errorf("a frame takes \"within\", to wait for it, or \"for\", to count over that time; keep one")
	}
	e.within = l.readTime(cmp.Or(within, hold), defaultWithin)
	_, isNumber := count.AsNumber()
	if e.bounds.High < 0 || e.bounds.Low <= 0 && math.IsInf(e.bounds.High, 1) {
		count.Errorf("a count of %s checks nothing", count.Text)
	}
	e.counted = hold != nil || e.bounds.Low <= 0 || !math.IsInf(e.bounds.High, 1) && !isNumber
	span := "in"
	if !e.counted {
		e.bounds, span = atLeast(e.bounds.Low), "within"
	}
	e.expected = fmt.Sprintf("%s like %s %s %v", amount, pattern.text, span, e.within)
}

// countingTime is how long a step that has failed waits for the robots that are
// still undecided, to say how many failed.
const countingTime = time.Second

// expect waits until needed of the step's robots have met their expectation, or cannot.
func (r *Run) expect(s *step, needed int) error {
	pending := slices.Clone(s.robots)
	var first *Failure
	var stillPending selection
	passed, wait := 0, time.Duration(0)
	look := func(p *probe) {
		p.proceed(true)
		switch outcomes := p.sequence.outcomes; {
		case len(outcomes) <= s.place:
			stillPending, wait = append(stillPending, p.index), min(wait, p.watch.wakeAt()-p.robot.Now())
		case outcomes[s.place] == nil:
			passed++
		case first == nil || outcomes[s.place].At < first.At:
			first = outcomes[s.place]
		}
	}
	countUntil := forever // until the step has failed
	err := r.await(true, func() (time.Duration, error) {
		stillPending, wait = pending[:0], forever
		r.each(pending, look)
		if pending = stillPending; passed+len(pending) < needed {
			countUntil = min(countUntil, r.stage.Now()+countingTime)
		}
		if passed >= needed || len(pending) == 0 || r.stage.Now() >= countUntil {
			return done, nil
		}
		return min(wait, countUntil-r.stage.Now()), nil
	})
	if countUntil == forever {
		return err
	}
	if len(s.robots) > 1 {
		first.Actual += fmt.Sprintf("; %d of %d robots failed", len(s.robots)-passed-len(pending), len(s.robots))
		if len(pending) > 0 {
			first.Actual += fmt.Sprintf(", %d more were undecided", len(pending))
		}
		first.Actual += fmt.Sprintf(", and %d had to pass", needed)
	}
	return first
}

func (l *loader) readHostOutput(s *step, node *yamlfile.Node) {
	subject := node.Get("host_output")
	l.needs(subject, HostCommand, "host_output")
	node.Only("host_output", "within")
	text, within := subject.Str(), l.readTime(node.Get("within"), defaultWithin)
	s.longest, l.readsHostOutput = within, true
	source := regexp.QuoteMeta(text)
	if len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/' {
		source = "(?m)" + text[1:len(text)-1]
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		subject.Errorf("%v", err)
	} else if pattern.MatchString("") {
		subject.Errorf("this matches any output, so it checks nothing")
	}
	s.play = func(r *Run) error {
		deadline := r.stage.Now() + within
		defer r.each(r.everyone, (*probe).passOver)
		return r.await(true, func() (time.Duration, error) {
			if r.outside.FindOutput(pattern) {
				return done, nil
			} else if left := deadline - r.stage.Now(); left > 0 {
				return left, nil
			}
			return done, r.failure(s.check, fmt.Sprintf("the host to print %q within %v", text, within), "it did not")
		})
	}
}

// readAssume reads an expectation that makes the scenario a skip if it fails.
func (l *loader) readAssume(s *step, node *yamlfile.Node) {
	l.readExpect(s, node)
	expect := s.play
	s.play = func(r *Run) error {
		err := expect(r)
		if failure, ok := errors.AsType[*Failure](err); ok && failure.Line == s.Line && failure.Check == s.text {
			return skip(cmp.Or(s.name, "expected "+failure.Expected+", but "+failure.Actual))
		}
		return err
	}
}
