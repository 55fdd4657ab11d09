package refhost

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/console/terminal"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

const (
	redrawInterval = 100 * time.Millisecond
	reportInterval = time.Second
	maxStatusRows  = 12
)

// screen prints lines. On a terminal it keeps a status block below them;
// elsewhere the status is printed as lines too, less often.
type screen struct {
	// These never block, so a slow reader cannot hold up the pings.
	out, log *logbook.Logger
	// terminal is out, if that is a terminal.
	terminal *os.File
	// keys is the input, if that is a terminal too. restore undoes its raw mode.
	keys    io.Reader
	restore func()

	rows       []string // the status block as drawn
	statusDue  time.Duration
	lastNotice string
}

func newScreen(keys *os.File, out, log io.Writer) *screen {
	s := &screen{statusDue: redrawInterval}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		// Notices go with the frames, and anything else would break up the status.
		s.terminal, log = file, io.Discard
	}
	s.out, s.log = logbook.New(out), logbook.New(log)
	if s.terminal != nil {
		s.keys, s.restore = terminal.ReadKeys(keys)
	}
	return s
}

func (s *screen) close() {
	s.redraw("", nil)
	if s.keys != nil {
		s.restore()
	}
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
	s.lastNotice = line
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
	if s.keys != nil {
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
	if terminal.InBackground(int(s.terminal.Fd())) { // the status would cover the shell's prompt
		s.rows = nil
		fmt.Fprint(s.terminal, text)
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
