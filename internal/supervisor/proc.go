//go:build linux && (amd64 || arm64)

package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// procFile is one of the files in a thread's folder of /proc that are kept open.
type procFile int

const (
	statFile procFile = iota
	syscallFile
	schedstatFile
	procFileCount
)

var procFileNames = [procFileCount]string{"stat", "syscall", "schedstat"}

// readProc returns the start of a file, which is empty if it cannot be read.
func (th *thread) readProc(file procFile, buffer []byte) []byte {
	fd := &th.procFiles[file]
	if *fd <= 0 {
		var err error
		if *fd, err = unix.Open(th.procPath(procFileNames[file]), unix.O_RDONLY|unix.O_CLOEXEC, 0); errors.Is(err, unix.EMFILE) {
			th.tree.fail(errOutOfFiles)
		}
	}
	return buffer[:readAt(*fd, buffer, 0)]
}

func (th *thread) closeProcFiles() {
	for _, fd := range th.procFiles {
		if fd > 0 {
			_ = unix.Close(fd)
		}
	}
	clear(th.procFiles[:])
}

func (th *thread) procPath(name string) string {
	return fmt.Sprintf("/proc/%d/task/%d/%s", th.process.pid, th.tid, name)
}

// kernelState returns the letter that ps shows: 'S' for an interruptible sleep, 'R' for
// running, 'D' for a wait on a disk, and so on. It is 0 for a thread that no longer exists.
func (th *thread) kernelState() byte {
	var buffer [48]byte // enough for the id, the name in brackets and the state
	line := th.readProc(statFile, buffer[:])
	end := bytes.LastIndexByte(line, ')')
	switch {
	case end < 0 || end+2 >= len(line):
		return 0
	case line[end+2] != 'S':
		return line[end+2]
	}
	// A thread says that it sleeps before its last look for work, and may be preempted
	// in between. The kernel gives out this file only once it has really left the core.
	if string(th.readProc(syscallFile, buffer[:1])) == "r" { // for "running"
		return 'R'
	}
	return 'S'
}

// statusField returns one value from a status file of /proc.
func statusField(path, name string) string {
	status, _ := os.ReadFile(path)
	_, rest, _ := bytes.Cut(status, []byte("\n"+name+":\t"))
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(value)
}

// fileID tells an open file, socket or pipe from all others.
type fileID struct{ device, inode uint64 }

func idOf(stat *unix.Stat_t) fileID { return fileID{stat.Dev, stat.Ino} }

// file describes what one of the thread's descriptors refers to. kind is one of unix.S_IFMT, or 0.
func (th *thread) file(fd uint64) (id fileID, kind uint32) {
	var stat unix.Stat_t
	if unix.Stat("/proc/"+strconv.Itoa(th.tid)+"/fd/"+strconv.Itoa(int(int32(fd))), &stat) != nil {
		return fileID{}, 0
	}
	return idOf(&stat), stat.Mode & unix.S_IFMT
}
