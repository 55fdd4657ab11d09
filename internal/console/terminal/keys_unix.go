//go:build linux || darwin

package terminal

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// foregroundPoll is how often a background job checks whether it is in the foreground: a shell
// sends no signal when it brings a running job forward.
const foregroundPoll = 100 * time.Millisecond

// terminal is our controlling terminal, which we may touch only from its foreground.
type terminal struct {
	input      *os.File
	descriptor int

	mutex    sync.Mutex
	before   *unix.Termios // nil until we have first been in the foreground
	restored bool
}

// ReadKeys turns off line editing and echo, and leaves signals and output as
// they are. It returns nil unless input is our terminal and we are what the user
// ran: a test runner's child, with its output piped, must leave the keys alone.
func ReadKeys(input *os.File) (keys io.Reader, restore func()) {
	t := &terminal{input: input, descriptor: int(input.Fd())}
	if _, err := t.inForeground(); err != nil || os.Getpid() != unix.Getpgrp() && !term.IsTerminal(unix.Stdout) {
		return nil, nil
	}
	// A read in the background then fails, and does not stop the robots.
	signal.Ignore(unix.SIGTTIN)
	// After Ctrl-Z, the shell has put its own settings back.
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	go func() {
		for range continued {
			t.enterKeyMode()
		}
	}()
	t.enterKeyMode()
	return t, func() {
		signal.Stop(continued)
		close(continued)
		t.restore()
	}
}

// inForeground reports whether we are in the foreground.
func (t *terminal) inForeground() (bool, error) {
	group, err := unix.IoctlGetInt(t.descriptor, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp(), err
}

func (t *terminal) enterKeyMode() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if ours, _ := t.inForeground(); !ours || t.restored {
		return
	}
	settings, err := unix.IoctlGetTermios(t.descriptor, getSettings)
	if err != nil {
		return
	}
	if t.before == nil {
		t.before = new(*settings)
	}
	settings.Lflag &^= unix.ICANON | unix.ECHO
	settings.Cc[unix.VMIN], settings.Cc[unix.VTIME] = 1, 0
	_ = unix.IoctlSetTermios(t.descriptor, setSettings, settings) // keys then only need Enter
}

func (t *terminal) restore() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.restored = true
	if ours, _ := t.inForeground(); ours && t.before != nil {
		_ = unix.IoctlSetTermios(t.descriptor, setSettings, t.before) // the terminal may be closed
	}
}

// Read waits for keys, through any time in the background.
func (t *terminal) Read(keys []byte) (int, error) {
	for ; ; time.Sleep(foregroundPoll) {
		ours, err := t.inForeground()
		if err != nil {
			return 0, err
		} else if !ours {
			continue
		}
		t.enterKeyMode()
		if n, err := t.input.Read(keys); !errors.Is(err, unix.EIO) {
			return n, err
		}
	}
}
