//go:build linux && (amd64 || arm64)

package supervisor

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pollForm is how a call names the descriptors that it waits on.
type pollForm uint8

const (
	oneDescriptor pollForm = iota // argument 0, as for read
	epollInstance                 // likewise, but it stands for others
	pollArray                     // argument 0 points to as many struct pollfd as argument 1 says
	selectSets                    // arguments 1 to 3 point to sets of the descriptors below argument 0
)

// pollCall describes a call that waits on several descriptors.
type pollCall struct {
	form pollForm
	// maskArg is the argument that can give a signal mask; 0 if there is none.
	maskArg int
}

var pollCalls = func() map[int]pollCall {
	calls := map[int]pollCall{
		unix.SYS_PPOLL: {pollArray, 3}, unix.SYS_PSELECT6: {selectSets, 5},
		unix.SYS_EPOLL_PWAIT: {epollInstance, 4}, unix.SYS_EPOLL_PWAIT2: {epollInstance, 4},
	}
	maps.Copy(calls, olderPollCalls)
	return calls
}()

// selectEvent is what one of select's sets asks for, and what counts as ready for it.
type selectEvent struct{ asked, ready int16 }

var selectEvents = [3]selectEvent{
	{unix.POLLIN, unix.POLLIN | unix.POLLHUP | unix.POLLERR}, {unix.POLLOUT, unix.POLLOUT | unix.POLLERR}, {unix.POLLPRI, unix.POLLPRI},
}

// mostDescriptors is the most that Linux allows a process by default.
const mostDescriptors = 1 << 20

// setWords is the size of a select's set for a number of descriptors.
func setWords(count uint64) int { return (min(max(int(int32(count)), 0), mostDescriptors) + 63) / 64 }

func sliceBytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// appendAwaited lists what the thread's call waits for. A descriptor that is in two of select's
// sets comes twice. It reports false if the call is not valid, or the list would be longer than limit.
func (th *thread) appendAwaited(list []unix.PollFd, limit int) ([]unix.PollFd, bool) {
	args := &th.call.args
	switch pollCalls[th.call.number].form {
	case pollArray:
		count := int(uint32(args[1]))
		if count > limit {
			return list, false
		}
		list = append(list, make([]unix.PollFd, count)...)
		return list, th.process.read(args[0], sliceBytes(list))
	case selectSets:
		set := make([]uint64, setWords(args[0]))
		for i, address := range args[1:4] {
			if address != 0 && !th.process.read(address, sliceBytes(set)) {
				return list, false
			}
			for fd := 0; address != 0 && fd < min(int(int32(args[0])), 64*len(set)); fd++ {
				if set[fd/64]>>(fd%64)&1 != 0 {
					list = append(list, unix.PollFd{Fd: int32(fd), Events: selectEvents[i].asked})
				}
			}
		}
		return list, len(list) <= limit && int32(args[0]) >= 0
	}
	return append(list, unix.PollFd{Fd: int32(args[0]), Events: unix.POLLIN}), true
}

// report gives the thread's call the results in a list from appendAwaited, and returns how many are ready.
func (th *thread) report(list []unix.PollFd) (count int64) {
	args := &th.call.args
	switch pollCalls[th.call.number].form {
	case pollArray:
		for _, entry := range list {
			if entry.Revents != 0 {
				count++
			}
		}
		th.process.write(args[0], sliceBytes(list))
	case selectSets:
		set := make([]uint64, setWords(args[0]))
		for i, events := range selectEvents {
			clear(set)
			isUsed := false
			for _, entry := range list {
				if isUsed = isUsed || entry.Events == events.asked; entry.Events == events.asked && entry.Revents&events.ready != 0 {
					set[entry.Fd/64] |= 1 << (entry.Fd % 64)
					count++
				}
			}
			if isUsed {
				th.process.write(args[1+i], sliceBytes(set))
			}
		}
	}
	return count
}

var epollEntry = regexp.MustCompile(`tfd: +(\d+)`)

// descriptorsInCall lists those that the thread's call looks at, also through an epoll instance. Once
// a select has ended its sets are empty, so then all that it could have named are listed.
func (th *thread) descriptorsInCall() (fds []uint64) {
	switch form := pollCalls[th.call.number].form; {
	case form == selectSets && !th.wait.watched:
		for fd := range min(uint32(th.call.args[0]), mostDescriptors) {
			fds = append(fds, uint64(fd))
		}
	default:
		list, _ := th.appendAwaited(nil, mostDescriptors)
		for _, entry := range list {
			fds = append(fds, uint64(entry.Fd))
		}
	}
	for i := 0; i < len(fds); i++ { // one instance may be inside another
		info, _ := os.ReadFile(th.procPath(fmt.Sprint("fdinfo/", int32(fds[i]))))
		for _, entry := range epollEntry.FindAllSubmatch(info, -1) {
			if fd, _ := strconv.ParseUint(string(entry[1]), 10, 32); !slices.Contains(fds, fd) {
				fds = append(fds, fd)
			}
		}
	}
	return fds
}
