package run

import (
	"bytes"
	"sync"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// maxLine is the length at which a line of the host's is logged without waiting for its end.
const maxLine = 64 << 10

// lineLog shows a host's output in the log, a line at a time, without its passwords.
type lineLog struct {
	log *logbook.Logger

	mutex     sync.Mutex
	passwords []string
	partial   []byte
}

func (l *lineLog) hide(passwords []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.passwords = passwords
}

// Write implements io.Writer, and never fails.
func (l *lineLog) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for line := range bytes.Lines(data) {
		if l.partial = append(l.partial, line...); line[len(line)-1] == '\n' || len(l.partial) > maxLine {
			l.endLine()
		}
	}
	return len(data), nil
}

// flush logs a last line that has no end.
func (l *lineLog) flush() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.partial) > 0 {
		l.endLine()
	}
}

func (l *lineLog) endLine() {
	l.log.Printf("%9s %s", "host:", plaintext.Redact(string(bytes.TrimRight(l.partial, "\r\n")), l.passwords...))
	l.partial = l.partial[:0]
}
