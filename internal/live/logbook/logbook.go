// Package logbook writes a live run's log without ever making a robot wait: a
// slow terminal loses lines, and is told how many.
package logbook

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/plaintext"
)

const (
	queueLines = 8192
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

	mutex  sync.Mutex
	counts map[string]int // by topic, in this window
	said   map[string]bool
	lost   int
}

// New starts a log on out.
func New(out io.Writer) *Book {
	b := &Book{
		lines: make(chan string, queueLines), stop: make(chan struct{}), done: make(chan struct{}),
		counts: map[string]int{}, said: map[string]bool{},
	}
	go b.write(bufio.NewWriter(out))
	return b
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

// Broken reports whether the log can no longer be written, as when its reader has gone.
func (b *Book) Broken() bool { return b.broken.Load() }

// Close writes what is queued and ends the log.
func (b *Book) Close() {
	close(b.stop)
	select {
	case <-b.done:
	case <-time.After(closeWait):
	}
}

func (b *Book) write(out *bufio.Writer) {
	defer close(b.done)
	ticker := time.NewTicker(window)
	defer ticker.Stop()
	for stopping := false; !stopping; {
		select {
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
		if stopping || len(b.lines) == 0 {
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
