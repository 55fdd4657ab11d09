package sim

import (
	"slices"
	"sort"
	"time"
)

// timers are the rare events of a robot, such as a fault's start or a button's
// release. Those due together run in the order that they were set.
type timers []timer

type timer struct {
	due time.Duration
	run func()
}

func (t *timers) nextDue() time.Duration {
	if len(*t) == 0 {
		return Never
	}
	return (*t)[0].due
}

func (t *timers) runDue(now time.Duration) {
	for t.nextDue() <= now {
		run := (*t)[0].run
		(*t)[0], *t = timer{}, (*t)[1:]
		run()
	}
}

// after runs something once a time has passed.
func (r *Robot) after(wait time.Duration, run func()) {
	due := r.now + wait
	place := sort.Search(len(r.timers), func(i int) bool { return r.timers[i].due > due })
	r.timers = slices.Insert(r.timers, place, timer{due, run})
	r.nextDue = min(r.nextDue, due)
}

// at runs something at a time, or at once if that has come.
func (r *Robot) at(due time.Duration, run func()) {
	if due <= r.now {
		run()
	} else {
		r.after(due-r.now, run)
	}
}
