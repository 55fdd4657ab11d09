//go:build linux && (amd64 || arm64)

package supervisor

import (
	"time"

	"golang.org/x/sys/unix"
)

// timerFile stands in for a timerfd. The program reads a pipe that holds at most one
// count of expiries. We keep only the writing end, so that its close can be seen.
type timerFile struct {
	timer *timer
	pipe  pipe
}

func (th *thread) timerfdCreate() {
	t := th.tree
	if !th.canOpenOurFiles() {
		t.fail(UnsupportedError{th.process.name() + " runs as another user, and uses a timerfd"})
		return
	}
	t.forgetClosedTimerFiles()
	ends, err := newPipe()
	var stat unix.Stat_t
	if err != nil || unix.Fstat(ends.writer, &stat) != nil {
		th.answer(failure(unix.EMFILE))
		return
	}
	_ = unix.Close(ends.reader)
	file := &timerFile{pipe: pipe{-1, ends.writer}}
	file.timer = t.newTimer(int32(th.call.args[0]), file.addExpiry)
	t.timerFiles[idOf(&stat)] = file
	th.openInstead(ends.writer, th.call.args[1])
	th.resume()
}

func (t *Tree) forgetClosedTimerFiles() {
	for id, file := range t.timerFiles {
		if file.isClosed() {
			t.deleteTimer(file.timer)
			file.pipe.close()
			delete(t.timerFiles, id)
		}
	}
}

func (f *timerFile) isClosed() bool {
	state := []unix.PollFd{{Fd: int32(f.pipe.writer)}}
	_, _ = unix.Poll(state, 0)
	return state[0].Revents&unix.POLLERR != 0
}

// takeUnread removes the count that the program has not read, and returns it.
func (f *timerFile) takeUnread() (count uint64) {
	if unread, _ := unix.IoctlGetInt(f.pipe.writer, unix.TIOCINQ); unread == 0 {
		return 0
	}
	if reader, err := unix.Open(ownFile(f.pipe.writer), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		_, _ = unix.Read(reader, bytesOf(&count))
		_ = unix.Close(reader)
	}
	return count
}

func (f *timerFile) addExpiry() {
	count := f.takeUnread() + 1
	if _, err := unix.Write(f.pipe.writer, bytesOf(&count)); err != nil { // the program has closed it
		f.timer.due = Never
	}
}

func (th *thread) timerFile() *timerFile {
	id, _ := th.file(th.call.args[0])
	return th.tree.timerFiles[id]
}

func (th *thread) timerfdSettime() {
	if args, file := &th.call.args, th.timerFile(); file != nil {
		file.takeUnread()
		th.setTimer(file.timer, args[2], args[3], time.Nanosecond, args[1]&unix.TFD_TIMER_ABSTIME != 0)
	} else {
		th.resume()
	}
}

func (th *thread) timerfdGettime() {
	if file := th.timerFile(); file != nil {
		th.answerIf(th.getTimer(file.timer, th.call.args[1], time.Nanosecond))
	} else {
		th.resume()
	}
}
