// Package logbook writes a live run's log without ever making a robot wait: if
// the terminal is slow, lines are dropped and their number is logged.
package logbook

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/isaac-tools/isaac-sim/internal/console/terminal"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

const (
	queueLines = 8192
	// traceLines is more than half an hour of one robot's frames.
	traceLines = 1 << 18
	// A topic gets linesPerWindow lines in each window, and then a count, so
	// that a fleet or a flood of bad frames leaves the log readable.
	linesPerWindow = 25
	window         = 5 * time.Second
	// closeWait is how long Close waits for a reader that has stopped reading.
	closeWait = time.Second
)

// Logger is a log. Its methods may be called from any goroutine.
type Logger struct {
	// Blocking, set before the first line, makes writers wait in place of losing
	// lines. It suits virtual time.
	Blocking bool

	lines chan string
	stop  chan struct{}
	done  chan struct{}

	broken atomic.Bool
	// writesDone counts the writes that the reader has accepted.
	writesDone atomic.Uint64
	// terminal is the descriptor of the output, if that is a terminal; else -1.
	terminal int
	status   chan string

	mutex  sync.Mutex
	counts map[string]int // by topic, in this window
	logged map[string]bool
	lost   int
}

// New starts a log on out.
func New(out io.Writer) *Logger { return start(out, queueLines) }

// NewTrace is like New, for a log of every frame, whose reader may fall far behind.
// End it with Finish.
func NewTrace(out io.Writer) *Logger { return start(out, traceLines) }

func start(out io.Writer, queueLines int) *Logger {
	l := &Logger{
		lines: make(chan string, queueLines), stop: make(chan struct{}), done: make(chan struct{}),
		counts: map[string]int{}, logged: map[string]bool{},
	}
	l.terminal, l.status = -1, make(chan string, 1)
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		l.terminal = int(file.Fd())
	}
	go l.write(countingWriter{out, &l.writesDone})
	return l
}

type countingWriter struct {
	io.Writer
	writes *atomic.Uint64
}

func (w countingWriter) Write(data []byte) (int, error) {
	defer w.writes.Add(1)
	return w.Writer.Write(data)
}

// Printf logs one line.
func (l *Logger) Printf(format string, args ...any) {
	if l.Blocking {
		l.lines <- fmt.Sprintf(format, args...)
		return
	}
	select {
	case l.lines <- fmt.Sprintf(format, args...):
	default:
		l.mutex.Lock()
		l.lost++
		l.mutex.Unlock()
	}
}

// Admit reports whether there is room for another line on a topic, and counts
// the line as left out if not.
func (l *Logger) Admit(topic string) bool {
	if l.Blocking {
		return true
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.counts[topic]++
	return l.counts[topic] <= linesPerWindow
}

// Once logs a line unless it has been logged by Once before.
func (l *Logger) Once(line string) {
	l.mutex.Lock()
	logged := l.logged[line]
	l.logged[line] = true
	l.mutex.Unlock()
	if !logged {
		l.Printf("%s", line)
	}
}

// Suppress keeps Once from logging a line.
func (l *Logger) Suppress(line string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.logged[line] = true
}

// OnTerminal reports whether a status line is redrawn in place.
func (l *Logger) OnTerminal() bool { return l.terminal >= 0 }

// Status keeps a line below the log on a terminal, unless this is a background
// job, and elsewhere logs it.
func (l *Logger) Status(line string) {
	if !l.OnTerminal() {
		l.Printf("%s", line)
		return
	}
	select {
	case l.status <- line:
	default: // the terminal has not taken the last one yet
	}
}

// fitToWidth cuts a status line so that it does not wrap.
func (l *Logger) fitToWidth(line string) string {
	runes := []rune(plaintext.Line(line))
	if width, _, err := term.GetSize(l.terminal); err == nil && width > 1 {
		runes = runes[:min(len(runes), width-1)]
	}
	return string(runes)
}

// Broken reports whether the log can no longer be written, as when its reader has exited.
func (l *Logger) Broken() bool { return l.broken.Load() }

// Close writes what is queued and ends the log. It waits for a slow reader, but
// not for one that has stopped reading.
func (l *Logger) Close() {
	close(l.stop)
	for writesDone := l.writesDone.Load(); !l.awaitEnd() && l.writesDone.Load() > writesDone; {
		writesDone = l.writesDone.Load()
	}
}

// Finish is like Close, for a log that the user asked for, such as a trace. It waits
// for the reader, however long that pauses, until ctx ends.
func (l *Logger) Finish(ctx context.Context) {
	close(l.stop)
	select {
	case <-l.done:
	case <-ctx.Done():
		l.awaitEnd()
	}
}

// awaitEnd reports whether all is written within closeWait.
func (l *Logger) awaitEnd() bool {
	select {
	case <-l.done:
		return true
	case <-time.After(closeWait):
		return false
	}
}

func (l *Logger) write(destination io.Writer) {
	defer close(l.done)
	out := bufio.NewWriter(destination)
	ticker := time.NewTicker(window)
	defer ticker.Stop()
	const eraseLine = "\r\x1b[K"
	status, drawn := "", false
	for stopping := false; !stopping; {
		// The buffer holds the erasure back until there is something to follow it.
		if drawn {
			_, _ = out.WriteString(eraseLine)
		}
		select {
		case status = <-l.status:
			if terminal.InBackground(l.terminal) && drawn {
				out.Reset(destination) // the line is the shell's by now
			}
		case line := <-l.lines:
			writeLine(out, line)
		case <-ticker.C:
			l.endWindow(out)
		case <-l.stop:
			for range len(l.lines) {
				writeLine(out, <-l.lines)
			}
			l.endWindow(out)
			stopping = true
		}
		idle := len(l.lines) == 0
		if drawn = idle && !stopping && status != "" && !terminal.InBackground(l.terminal); drawn {
			_, _ = out.WriteString(l.fitToWidth(status))
		}
		if stopping || idle {
			l.broken.Store(out.Flush() != nil)
		}
	}
}

// writeLine keeps a line within one write, so that what is printed to the same
// place by others, as with 2>&1, comes between lines.
func writeLine(out *bufio.Writer, line string) {
	line = plaintext.Line(line)
	if len(line) >= out.Available() {
		_ = out.Flush() // a later Flush returns the error too
	}
	fmt.Fprintln(out, line)
}

func (l *Logger) endWindow(out io.Writer) {
	l.mutex.Lock()
	counts, lost := l.counts, l.lost
	l.counts, l.lost = map[string]int{}, 0
	l.mutex.Unlock()
	for _, topic := range slices.Sorted(maps.Keys(counts)) {
		if over := counts[topic] - linesPerWindow; over > 0 {
			fmt.Fprintf(out, "… and %d more %q lines\n", over, topic)
		}
	}
	if lost > 0 {
		fmt.Fprintf(out, "… %d lines were lost: the log is not being read fast enough\n", lost)
	}
}
