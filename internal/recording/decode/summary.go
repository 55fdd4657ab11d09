package decode

import (
	"fmt"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// Counts is how many frames had each type byte.
type Counts [256]int64

// Total is the frames of all types.
func (c *Counts) Total() (total int64) {
	for _, count := range c {
		total += count
	}
	return total
}

// Summary is what a scan found.
type Summary struct {
	input    Input
	Counts   Counts        // of the frames with a good CRC
	Duration time.Duration // of a Recording
	// Of a Raw capture: frames, and bytes that were in no frame.
	BadCRCs, Skipped int64
	// Misfits is how many frames held a value that a wide table had no column for.
	Misfits int64
}

// Headline is the totals, on one line.
func (s *Summary) Headline() string {
	if s.input == Raw {
		return fmt.Sprintf("a raw capture: %d good frames, %d with a bad CRC, %d bytes skipped", s.Counts.Total(), s.BadCRCs, s.Skipped)
	}
	return fmt.Sprintf("a valid recording: %d frames in %.3f s", s.Counts.Total(), s.Duration.Seconds())
}

// Report is the headline, and a line for each type.
func (s *Summary) Report(profile *protocol.Profile) string {
	var text strings.Builder
	fmt.Fprintln(&text, s.Headline())
	for id, count := range s.Counts {
		if count == 0 {
			continue
		}
		fmt.Fprintf(&text, "  %-14s %10d", TypeName(profile, byte(id)), count)
		if _, known := profile.Type(byte(id)); !known {
			text.WriteString("  not in the wire profile")
		}
		text.WriteByte('\n')
	}
	return text.String()
}
