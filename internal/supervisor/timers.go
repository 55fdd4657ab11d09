//go:build linux && (amd64 || arm64)

package supervisor

import (
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// timer is one of a program's timers. The kernel never learns when it is due.
type timer struct {
	clock    int32
	due      time.Duration // Never while it is not set
	interval time.Duration // 0 if it fires once
	fire     func()
}

func (t *Tree) newTimer(clock int32, fire func()) *timer {
	timer := &timer{clock: clock, due: Never, fire: fire}
	t.timers = append(t.timers, timer)
	return timer
}

func (t *Tree) deleteTimer(unwanted *timer) {
	t.timers = slices.DeleteFunc(t.timers, func(other *timer) bool { return other == unwanted })
}

// deleteTimers deletes those of a process that has loaded a new program, or has ended.
func (t *Tree) deleteTimers(p *process, hasEnded bool) {
	for _, timer := range p.timers {
		t.deleteTimer(timer)
	}
	p.timers = nil
	if hasEnded {
		t.deleteTimer(p.alarm)
	}
}

func (timer *timer) expire(now time.Duration) {
	timer.due = Never
	if timer.interval > 0 {
		timer.due = now + max(timer.interval, shortestWait)
	}
	timer.fire()
}

// left returns the time until the timer fires, and 0 if it is not set.
func (timer *timer) left(now time.Duration) time.Duration {
	if timer.due == Never {
		return 0
	}
	return max(timer.due-now, time.Microsecond)
}

// valueOffset is where the time to the first expiry lies in an itimerspec or itimerval. The interval comes first.
const valueOffset = 16

// getTimer writes a timer's setting at address, unless that is 0.
func (th *thread) getTimer(timer *timer, address uint64, unit time.Duration) bool {
	return address == 0 || storeDuration(th.process, address, timer.interval, unit) &&
		storeDuration(th.process, address+valueOffset, timer.left(th.tree.Now()), unit)
}

// setTimer answers a call that sets a timer, and returns the old setting.
func (th *thread) setTimer(timer *timer, setting, oldSetting uint64, unit time.Duration, isAbsolute bool) {
	interval, intervalValid := loadDuration(th.process, setting, unit)
	value, valueValid := loadDuration(th.process, setting+valueOffset, unit)
	if !intervalValid || !valueValid || !th.getTimer(timer, oldSetting, unit) {
		th.answer(failure(unix.EINVAL))
		return
	}
	switch timer.interval = interval; {
	case value == 0:
		timer.due = Never
	case isAbsolute:
		timer.due = th.tree.clock.timeOf(timer.clock, value)
	default:
		timer.due = th.tree.clock.after(value)
	}
	th.answer(0)
}

// alarmTimer returns the process's timer that sends SIGALRM.
func (th *thread) alarmTimer() *timer {
	t, p := th.tree, th.process
	if p.alarm == nil {
		p.alarm = t.newTimer(unix.CLOCK_MONOTONIC, func() {
			t.stir()
			_ = unix.Kill(p.pid, unix.SIGALRM) // the timer ends with the process
		})
	}
	return p.alarm
}

func (th *thread) setitimer() {
	th.setTimer(th.alarmTimer(), th.call.args[1], th.call.args[2], time.Microsecond, false)
}

func (th *thread) getitimer() {
	th.answerIf(th.getTimer(th.alarmTimer(), th.call.args[1], time.Microsecond))
}

// signalEvent is the start of a struct sigevent.
type signalEvent struct {
	value               uint64
	signal, notify, tid int32
}

// These are values of signalEvent.notify.
const (
	notifyNobody = 1
	notifyThread = 4
)

// timerSignal is a siginfo_t from a timer.
type timerSignal struct {
	signal, errno, code, _ int32
	id, overruns           int32
	value                  uint64
	_                      [96]byte
}

// timerCreate lets the kernel make the timer, for its id and its checks.
func (th *thread) timerCreate() {
	t, p, args := th.tree, th.process, th.call.args
	clock := int32(args[0])
	if clock < 0 || clock == unix.CLOCK_PROCESS_CPUTIME_ID || clock == unix.CLOCK_THREAD_CPUTIME_ID {
		th.resume() // profilers use these, which have nothing to do with the time
		return
	}
	th.then(func(result int64) {
		if result != 0 {
			return
		}
		id, _ := load[int32](p, args[2])
		event, given := load[signalEvent](p, args[1])
		if !given {
			event = signalEvent{value: uint64(id), signal: int32(unix.SIGALRM)}
		}
		if p.timers == nil {
			p.timers = map[int32]*timer{}
		}
		p.timers[id] = t.newTimer(clock, func() { t.sendTimerSignal(p, id, event) })
	})
}

func (t *Tree) sendTimerSignal(p *process, id int32, event signalEvent) {
	const fromTimer = -2 // SI_TIMER
	info := timerSignal{signal: event.signal, code: fromTimer, id: id, value: event.value}
	t.stir()
	switch event.notify {
	case notifyNobody:
	case notifyThread:
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_TGSIGQUEUEINFO, uintptr(p.pid), uintptr(event.tid), uintptr(event.signal), uintptr(unsafe.Pointer(&info)), 0, 0)
	default:
		_, _, _ = unix.RawSyscall(unix.SYS_RT_SIGQUEUEINFO, uintptr(p.pid), uintptr(event.signal), uintptr(unsafe.Pointer(&info)))
	}
}

func (th *thread) timerSettime() {
	if args, timer := &th.call.args, th.process.timers[int32(th.call.args[0])]; timer != nil {
		th.setTimer(timer, args[2], args[3], time.Nanosecond, args[1]&unix.TIMER_ABSTIME != 0)
	} else {
		th.resume()
	}
}

func (th *thread) timerGettime() {
	if timer := th.process.timers[int32(th.call.args[0])]; timer != nil {
		th.answerIf(th.getTimer(timer, th.call.args[1], time.Nanosecond))
	} else {
		th.resume()
	}
}

func (th *thread) timerDelete() {
	id := int32(th.call.args[0])
	th.tree.deleteTimer(th.process.timers[id])
	delete(th.process.timers, id)
	th.resume()
}
