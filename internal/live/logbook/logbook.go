// Package logbook writes a live run's log without ever making a robot wait: a
// slow terminal loses lines, and is told how many.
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

	"github.com/isaac-tools/isaac-sim/internal/live/terminal"
	"github.com/isaac-tools/isaac-sim/internal/plaintext"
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

// Book is a log. Its methods may be called from any goroutine.
type Book struct {
	// Patient, set before the first line, makes writers wait in place of losing
	// lines. It suits virtual time.
	Patient bool

	lines chan string
	stop  chan struct{}
	done  chan struct{}

	broken atomic.Bool
	// taken counts the writes that the reader has accepted.
	taken atomic.Uint64
	// terminal is the descriptor of the output, if that is a terminal; else -1.
	terminal int
	status   chan string

	mutex  sync.Mutex
	counts map[string]int // by topic, in this window
	said   map[string]bool
	lost   int
}

// New starts a log on out.
func New(out io.Writer) *Book { return start(out, queueLines) }

// NewTrace is New for a log of every frame, whose reader may fall far behind.
// End it with Finish.
func NewTrace(out io.Writer) *Book { return start(out, traceLines) }

func start(out io.Writer, queueLines int) *Book {
	b := &Book{
		lines: make(chan string, queueLines), stop: make(chan struct{}), done: make(chan struct{}),
		counts: map[string]int{}, said: map[string]bool{},
	}
	b.terminal, b.status = -1, make(chan string, 1)
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		b.terminal = int(file.Fd())
	}
	go b.write(countingWriter{out, &b.taken})
	return b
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
func (b *Book) Printf(format string, args ...any) {
	if b.Patient {
		b.lines <- fmt.Sprintf(format, args...)
		return
	}
	select {
	case b.lines <- fmt.Sprintf(format, args...):
	default:
		b.mutex.Lock()
		b.lost++
		b.mutex.Unlock()
	}
}

// Admit reports whether there is room for another line on a topic, and counts
// the line as left out if not.
func (b *Book) Admit(topic string) bool {
	if b.Patient {
		return true
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.counts[topic]++
	return b.counts[topic] <= linesPerWindow
}

// Once logs a line unless it has been logged by Once before.
func (b *Book) Once(line string) {
	b.mutex.Lock()
	said := b.said[line]
	b.said[line] = true
	b.mutex.Unlock()
	if !said {
		b.Printf("%s", line)
	}
}

// Suppress keeps Once from logging a line.
func (b *Book) Suppress(line string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.said[line] = true
}

// OnTerminal reports whether a status line is redrawn in place.
func (b *Book) OnTerminal() bool { return b.terminal >= 0 }

// Status keeps a line below the log on a terminal, unless this is a background
// job, and elsewhere logs it.
func (b *Book) Status(line string) {
	if !b.OnTerminal() {
		b.Printf("%s", line)
		return
	}
	select {
	case b.status <- line:
	default: // the terminal has not taken the last one yet
	}
}

// fitted cuts a status line so that it does not wrap.
func (b *Book) fitted(line string) string {
	runes := []rune(plaintext.Line(line))
	if width, _, err := term.GetSize(b.terminal); err == nil && width > 1 {
		runes = runes[:min(len(runes), width-1)]
	}
	return string(runes)
}

// Broken reports whether the log can no longer be written, as when its reader has gone.
func (b *Book) Broken() bool { return b.broken.Load() }

// Close writes what is queued and ends the log. It waits for a slow reader, but
// not for one that has stopped reading.
func (b *Book) Close() {
	close(b.stop)
	for taken := b.taken.Load(); !b.awaitEnd() && b.taken.Load() > taken; {
		taken = b.taken.Load()
	}
}

// Finish is Close for a log that the user asked for, such as a trace. It waits
// for the reader, however long that pauses, until ctx ends.
func (b *Book) Finish(ctx context.Context) {
	close(b.stop)
	select {
	case <-b.done:
	case <-ctx.Done():
		b.awaitEnd()
	}
}

// awaitEnd reports whether all is written within closeWait.
func (b *Book) awaitEnd() bool {
	select {
	case <-b.done:
		return true
	case <-time.After(closeWait):
		return false
	}
}

func (b *Book) write(destination io.Writer) {
	defer close(b.done)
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
		case status = <-b.status:
			if terminal.InBackground(b.terminal) && drawn {
				out.Reset(destination) // the line is the shell's by now
			}
		case line := <-b.lines:
			fmt.Fprintln(out, plaintext.Line(line))
		case <-ticker.C:
			b.endWindow(out)
		case <-b.stop:
			for range len(b.lines) {
				fmt.Fprintln(out, plaintext.Line(<-b.lines))
			}
			b.endWindow(out)
			stopping = true
		}
		idle := len(b.lines) == 0
		if drawn = idle && !stopping && status != "" && !terminal.InBackground(b.terminal); drawn {
			_, _ = out.WriteString(b.fitted(status))
		}
		if stopping || idle {
			b.broken.Store(out.Flush() != nil)
		}
	}
}

func (b *Book) endWindow(out io.Writer) {
	b.mutex.Lock()
	counts, lost := b.counts, b.lost
	b.counts, b.lost = map[string]int{}, 0
	b.mutex.Unlock()
	for _, topic := range slices.Sorted(maps.Keys(counts)) {
		if over := counts[topic] - linesPerWindow; over > 0 {
			fmt.Fprintf(out, "… and %d more %q lines\n", over, topic)
		}
	}
	if lost > 0 {
		fmt.Fprintf(out, "… %d lines were lost: the log is not being read fast enough\n", lost)
	}
}
