package stepped

// Routine runs code that was written to block, in turns with its caller, so that only one
// of the two runs at a time. Each turn costs a switch of threads. iter.Pull would
// not, but its coroutines cannot leave a locked thread, as they must for Close.
type Routine struct {
	turns chan struct{}
	yield chan struct{}
	done  bool
}

// NewRoutine returns a routine that calls run at the first Resume. It must be resumed until it is done.
func NewRoutine(run func()) *Routine {
	r := &Routine{turns: make(chan struct{}), yield: make(chan struct{})}
	go func() {
		<-r.turns
		run()
		r.done = true
		r.yield <- struct{}{}
	}()
	return r
}

// Resume lets the routine run until it yields, and reports whether it has returned instead.
func (r *Routine) Resume() (done bool) {
	if !r.done {
		r.turns <- struct{}{}
		<-r.yield
	}
	return r.done
}

// Yield is called by the routine, and returns at the next Resume.
func (r *Routine) Yield() {
	r.yield <- struct{}{}
	<-r.turns
}
