//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// currentFolder is AT_FDCWD as an argument.
const currentFolder = ^uint64(-unix.AT_FDCWD - 1)

// open leads a program that opens the random device to ours, and notes the files that lead out of the tree.
func (th *thread) open() {
	arg := pathArgs[th.call.number]
	r, path, flags := &th.tree.random, th.process.readPath(th.call.args[arg]), th.call.args[arg+1]
	if path == "/dev/urandom" || path == "/dev/random" {
		if flags&unix.O_ACCMODE == unix.O_RDONLY && th.canOpenOurFiles() && r.openDevice() {
			th.openInstead(r.device.reader, flags)
		}
	} else if strings.HasSuffix(path, "/ptmx") {
		th.tree.makesTerminals = true
	} else if stat := th.statPath(&th.call, path); isNamedPipe(&stat) || isHardware(&stat) {
		th.atExit = func(fd int64) { th.noteOpened(&stat, path, fd, flags) }
	}
	th.resume()
}

// isNamedPipe leaves out a pipe that is only reached by a path such as /dev/stdout.
func isNamedPipe(stat *unix.Stat_t) bool {
	return stat.Mode&unix.S_IFMT == unix.S_IFIFO && stat.Dev != pipeDevice()
}

// isHardware reports whether a file is a device that may answer in its own time, such as a camera or a real serial port.
func isHardware(stat *unix.Stat_t) bool {
	const memory, terminals, firstPty, lastPty = 1, 5, 136, 143
	major := unix.Major(stat.Rdev)
	return stat.Mode&unix.S_IFMT == unix.S_IFCHR && major != memory && major != terminals && (major < firstPty || major > lastPty)
}

// noteOpened counts a device or a FIFO as leading out of the tree, unless programs have opened both its ends.
func (th *thread) noteOpened(stat *unix.Stat_t, path string, fd int64, flags uint64) {
	const readingEnd, writingEnd = 1, 2
	n, id := &th.tree.network, idOf(stat)
	if fd < 0 {
		return
	}
	if isNamedPipe(stat) && flags&unix.O_ACCMODE == unix.O_WRONLY {
		n.fifoEnds[id] |= writingEnd
	} else if isNamedPipe(stat) {
		n.fifoEnds[id] |= readingEnd
	}
	if n.fifoEnds[id] == readingEnd|writingEnd {
		delete(n.outside, id)
	} else {
		n.outside[id] = outsideFile{address{path: path}, th, uint64(fd)}
	}
}

// readPath reads a C string. One too long for a special file comes back as "".
func (p *process) readPath(address uint64) string {
	var buffer [256]byte
	if path, _, ends := bytes.Cut(buffer[:readAt(p.memory, buffer[:], address)], []byte{0}); ends {
		return string(path)
	}
	return ""
}

// statPath describes the file at a path that a call opens. The result is zero if there is none.
func (th *thread) statPath(c *call, path string) (stat unix.Stat_t) {
	switch folder := int32(c.args[0]); {
	case strings.HasPrefix(path, "/"):
	case c.number == unix.SYS_OPENAT && folder != unix.AT_FDCWD:
		path = th.procPath(fmt.Sprintf("fd/%d/%s", folder, path))
	default:
		path = th.procPath("cwd/" + path)
	}
	_ = unix.Stat(path, &stat)
	return stat
}

// ownFile returns the path by which a program opens one of our descriptors.
func ownFile(fd int) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd) }

// canOpenOurFiles reports false for a thread that has changed its user.
func (th *thread) canOpenOurFiles() bool {
	return strings.HasSuffix(statusField(th.procPath("status"), "Uid"), "\t"+strconv.Itoa(os.Getuid()))
}

// openInstead has the thread open one of our descriptors in place of its own call.
func (th *thread) openInstead(fd int, flags uint64) {
	th.process.write(pathAddress, cString(ownFile(fd)))
	th.replaceCall(unix.SYS_OPENAT, currentFolder, pathAddress, flags&(unix.O_NONBLOCK|unix.O_CLOEXEC))
	th.atExit = func(int64) { th.restoreCall(&th.call) }
}
