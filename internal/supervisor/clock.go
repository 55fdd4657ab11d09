//go:build linux && (amd64 || arm64)

package supervisor

import (
	"errors"
	"fmt"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Every program has these at the same addresses, which are low enough for any
// kernel, and which sanitizers leave free. Each part is a multiple of any page size.
const (
	dataAddress      = 0x7000_0000
	pathAddress      = dataAddress + 2048   // for the arguments of a replaced call
	scratchAddress   = dataAddress + 4096   // for those of injected calls
	remainderAddress = dataAddress + 32<<10 // for those of a call that is finished for a program
	partBytes        = 64 << 10
	codeAddress      = dataAddress + partBytes
)

// uptimeAtStart is what the monotonic clock shows at time 0. Programs take 0 for "never".
const uptimeAtStart = 1000 * time.Second

// clockCount is how many clock ids there are, from 0.
const clockCount = 12

// clockData is shared with every program, whose readings of the clock only copy from it.
type clockData struct {
	// readingsLeft is what remains of the running thread's allowance. At 0, readings become system calls.
	readingsLeft int64
	timeOfDay    unix.Timeval
	readings     [clockCount]unix.Timespec // by clock id
}

// clock is the virtual clock.
type clock struct {
	now  time.Duration
	date time.Duration // at time 0, since 1970

	file   *os.File // the data, and then the code
	mapped []byte
	data   *clockData
}

func newClock(date time.Time) (*clock, error) {
	vdso, err := loadVDSO()
	if err != nil {
		return nil, UnsupportedError{"the kernel's vDSO cannot be read (" + err.Error() + ")"}
	}
	fd, err := unix.MemfdCreate("virtual-clock", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot make the virtual clock: %w", err)
	}
	c := &clock{date: time.Duration(date.UnixNano()), file: os.NewFile(uintptr(fd), "virtual-clock")}
	if _, err = c.file.WriteAt(vdso.code, partBytes); err == nil {
		c.mapped, err = unix.Mmap(fd, 0, partBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the virtual clock: %w", errors.Join(err, c.file.Close()))
	}
	c.data = (*clockData)(unsafe.Pointer(&c.mapped[0]))
	c.set(0)
	return c, nil
}

func (c *clock) close() {
	c.data = nil
	_ = errors.Join(unix.Munmap(c.mapped), c.file.Close()) // neither can fail
}

func (c *clock) set(now time.Duration) {
	c.now = now
	wall, monotonic := unix.NsecToTimespec(int64(c.date+now)), unix.NsecToTimespec(int64(uptimeAtStart+now))
	for id := range int32(clockCount) {
		if isWallClock(id) {
			c.data.readings[id] = wall
		} else {
			c.data.readings[id] = monotonic
		}
	}
	c.data.timeOfDay = unix.Timeval{Sec: wall.Sec, Usec: wall.Nsec / 1000}
}

// isWallClock reports whether a clock shows the date. All others, those of CPU time too, show the uptime.
func isWallClock(id int32) bool {
	return id == unix.CLOCK_REALTIME || id == unix.CLOCK_REALTIME_COARSE || id == unix.CLOCK_REALTIME_ALARM || id == unix.CLOCK_TAI
}

// after returns when a wait of some length, begun now, ends.
func (c *clock) after(length time.Duration) time.Duration {
	if length == 0 {
		return c.now
	}
	return c.now + max(length, shortestWait)
}

// timeOf returns when a clock shows a reading, or the present if it has done so.
func (c *clock) timeOf(id int32, reading time.Duration) time.Duration {
	if isWallClock(id) {
		return max(c.now, reading-c.date)
	}
	return max(c.now, reading-uptimeAtStart)
}

// longestDuration is over 200 years. Longer ones are cut to it, so that sums cannot overflow.
const longestDuration = Never / 4 * 3

// loadDuration reads a timespec or, with the unit time.Microsecond, a timeval. It reports false if that is not valid.
func loadDuration(p *process, address uint64, unit time.Duration) (time.Duration, bool) {
	parts, readable := load[[2]int64](p, address)
	seconds, fraction := time.Duration(parts[0]), time.Duration(parts[1])
	valid := readable && seconds >= 0 && fraction >= 0 && (fraction < time.Second || unit == time.Microsecond && fraction < 1<<40)
	return min(seconds, longestDuration/time.Second)*time.Second + fraction*unit, valid
}

// storeDuration is the reverse of loadDuration.
func storeDuration(p *process, address uint64, length, unit time.Duration) bool {
	return store(p, address, [2]int64{int64(length / time.Second), int64(length % time.Second / unit)})
}

func (th *thread) clockGettime() {
	id := int32(th.call.args[0])
	if id < 0 { // the CPU time of some thread or process
		id = unix.CLOCK_MONOTONIC
	}
	if id >= clockCount {
		th.answer(failure(unix.EINVAL))
	} else {
		th.answerIf(th.call.args[1] != 0 && store(th.process, th.call.args[1], th.tree.clock.data.readings[id]))
	}
}

func (th *thread) gettimeofday() {
	const utc = uint64(0) // as a struct timezone
	th.answerIf(store(th.process, th.call.args[0], th.tree.clock.data.timeOfDay) && store(th.process, th.call.args[1], utc))
}

// times leaves the CPU times to the kernel, and gives the uptime in ticks.
func (th *thread) times() {
	const tick = 10 * time.Millisecond
	th.then(func(result int64) {
		if result != failure(unix.EFAULT) {
			th.setResult(int64((uptimeAtStart + th.tree.Now()) / tick))
		}
	})
}
