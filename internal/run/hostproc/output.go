package hostproc

import (
	"regexp"
	"strings"
	"sync"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// maxOutput is how much of a program's output is kept, from its end.
const maxOutput = 4 << 20

// Output collects what programs print, and remembers how far it has been
// searched. The zero value is empty. It is safe for concurrent use.
type Output struct {
	mutex sync.Mutex
	text  []byte
	read  int
	// missed is the last pattern that did not match. A Write clears it.
	missed *regexp.Regexp
}

// Write implements io.Writer, and never fails.
func (o *Output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.text, o.missed = append(o.text, data...), nil
	if over := len(o.text) - maxOutput; over > maxOutput {
		o.text, o.read = append(o.text[:0], o.text[over:]...), max(0, o.read-over)
	}
	return len(data), nil
}

// Find reports whether the unread output matches pattern. If it does, the output
// up to the end of the match counts as read.
func (o *Output) Find(pattern *regexp.Regexp) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.missed == pattern {
		return false
	}
	match := pattern.FindIndex(o.text[o.read:])
	if match == nil {
		o.missed = pattern
		return false
	}
	o.read += match[1]
	return true
}

// Skip counts everything so far as read.
func (o *Output) Skip() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.read = len(o.text)
}

// Tail returns the last lines, each cut to a readable length. It hides the
// given passwords, and whatever else plaintext.Redact takes for one.
func (o *Output) Tail(count int, passwords ...string) []string {
	const longestLine = 400
	o.mutex.Lock()
	defer o.mutex.Unlock()
	text := strings.TrimSpace(string(o.text[max(0, len(o.text)-64<<10):]))
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	lines = lines[max(0, len(lines)-count):]
	for i, line := range lines {
		line = plaintext.Redact(line, passwords...)
		lines[i] = strings.ToValidUTF8(strings.TrimRight(line[:min(len(line), longestLine)], "\r"), "\uFFFD")
	}
	return lines
}
