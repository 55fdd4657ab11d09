package stepped

import (
	"cmp"
	"container/heap"
	"slices"
	"time"
)

// Task is a function that Poll calls when it has been woken. Tasks that are woken
// together run in the order of their creation. A task must bear being run for nothing.
type Task struct {
	loop  *Loop
	run   func() // nil once stopped
	order int

	isWoken bool
	watched watched
	due     time.Time // zero unless the task is in the loop's timers
	index   int       // in the loop's timers
}

// watched is the arguments of Watch.
type watched struct {
	fd      int
	forRoom bool
}

// NewTask returns a task that sleeps until it is woken.
func (l *Loop) NewTask(run func()) *Task {
	l.taskCount++
	return &Task{loop: l, run: run, order: l.taskCount, watched: watched{fd: -1}}
}

// Wake makes the task run in the present Poll, or else in the next.
func (t *Task) Wake() {
	if !t.isWoken && t.run != nil {
		t.isWoken = true
		t.loop.woken = append(t.loop.woken, t)
	}
}

// RunLast makes the task run in the next TakeSent, to write output that it has gathered.
// Such a task is never woken, and calls neither a robot nor RunLast.
func (t *Task) RunLast() {
	if !t.isWoken {
		t.isWoken = true
		t.loop.last = append(t.loop.last, t)
	}
}

func runInOrder(tasks []*Task) {
	slices.SortFunc(tasks, func(a, b *Task) int { return cmp.Compare(a.order, b.order) })
	for _, task := range tasks {
		if task.isWoken = false; task.run != nil {
			task.run()
		}
	}
}

// WakeAt sets the task's one timer. The zero time clears it.
func (t *Task) WakeAt(due time.Time) {
	if due.Equal(t.due) || t.run == nil {
		return
	}
	if !t.due.IsZero() {
		heap.Remove(&t.loop.timers, t.index)
	}
	if t.due = due; !due.IsZero() {
		heap.Push(&t.loop.timers, t)
	}
}

// Watch has each Poll run the task if a descriptor has input or, with forRoom, can be written. Unlike a
// socket, it is asked each time, which makes a terminal wait for bytes on their way. -1 is for none.
func (t *Task) Watch(fd int, forRoom bool) {
	if t.watched.fd != fd || t.watched.forRoom != forRoom {
		t.watched = watched{fd, forRoom}
		t.loop.poller.watch(t)
	}
}

// Stop ends the task for good.
func (t *Task) Stop() {
	t.WakeAt(time.Time{})
	t.Watch(-1, false)
	t.run = nil
}

// timers is a heap of tasks, with the earliest due first.
type timers []*Task

func (h timers) Len() int           { return len(h) }
func (h timers) Less(i, j int) bool { return h[i].due.Before(h[j].due) }

func (h timers) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timers) Push(task any) {
	task.(*Task).index = len(*h)
	*h = append(*h, task.(*Task))
}

func (h *timers) Pop() any {
	last := len(*h) - 1
	task := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return task
}
