package refhost

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/isaac-tools/isaac-sim/internal/live/logbook"
	"github.com/isaac-tools/isaac-sim/internal/plaintext"
)

const (
	redrawInterval = 100 * time.Millisecond
	reportInterval = time.Second
	maxStatusRows  = 12
)

// screen prints lines. On a terminal it keeps a status block below them;
// elsewhere the status is printed as lines too, less often.
type screen struct {
	// The books keep a reader that is slow from holding up the pings.
	out, log *logbook.Book
	// terminal is out, if that is a terminal.
	terminal *os.File
	// hasKeys says that input is a terminal too, and is ours until restore.
	hasKeys bool
	restore func()

	rows      []string // the status block as drawn
	statusDue time.Duration
}

func newScreen(keys *os.File, out, log io.Writer) *screen {
	s := &screen{restore: func() {}, statusDue: redrawInterval}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		// Notices go with the frames, and anything else would break up the status.
		s.terminal, log = file, io.Discard
	}
	s.out, s.log = logbook.New(out), logbook.New(log)
	// Raw mode would also stop Ctrl-C from reaching the rest of a pipeline.
	if s.terminal != nil {
		if before, err := term.MakeRaw(int(keys.Fd())); err == nil {
			s.hasKeys = true
			s.restore = func() { _ = term.Restore(int(keys.Fd()), before) }
		}
	}
	return s
}

func (s *screen) close() {
	s.redraw("", nil)
	s.restore()
	s.out.Close()
	s.log.Close()
}

func (s *screen) print(line string) {
	if s.terminal != nil {
		s.redraw(plaintext.Line(line)+"\r\n", s.rows)
	} else {
		s.out.Printf("%s", line)
	}
}

func (s *screen) notice(line string) {
	if s.terminal != nil {
		s.print(line)
	} else {
		s.log.Printf("%s", line)
	}
}

func (s *screen) wantsStatus(now time.Duration) bool { return now >= s.statusDue }

// status shows lines that keep changing. help is shown only where keys work.
func (s *screen) status(now time.Duration, lines []string, help string) {
	if s.terminal == nil {
		s.statusDue = now + reportInterval
		for _, line := range lines {
			s.print(fmt.Sprintf("%9.3f    %s", now.Seconds(), line))
		}
		return
	}
	s.statusDue = now + redrawInterval
	width, height, err := term.GetSize(int(s.terminal.Fd()))
	if err != nil || width < 2 {
		width, height = 80, 24
	}
	if s.hasKeys {
		lines = append(lines, help)
	}
	rows := []string{""}
	for _, line := range lines {
		// Wrapping here, not in the terminal, keeps the row count known.
		for row := range slices.Chunk([]rune(plaintext.Line(line)), width-1) {
			rows = append(rows, string(row))
		}
	}
	s.redraw("", rows[max(0, len(rows)-min(maxStatusRows, height-1)):])
}

// redraw replaces the status block with text and then rows.
func (s *screen) redraw(text string, rows []string) {
	if s.terminal == nil {
		return
	}
	const cursorUp, eraseBelow = "\x1b[A", "\x1b[J"
	var update strings.Builder
	update.WriteString("\r" + strings.Repeat(cursorUp, len(s.rows)) + eraseBelow + text)
	for _, row := range rows {
		update.WriteString(row + "\r\n")
	}
	s.rows = rows
	fmt.Fprint(s.terminal, update.String())
}
