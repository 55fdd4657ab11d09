package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/supervisor"
)

// clockFlags choose the clock of `run` and `test`.
type clockFlags struct {
	clockFlag
	date dateFlag
}

// register adds the flags. usual describes the command's default clock.
func (c *clockFlags) register(cmd *cobra.Command, usual string) {
	cmd.Flags().Var(&c.clockFlag, "clock", "the `CLOCK`, virtual or real, in place of a scenario's (default: "+usual+")")
	cmd.Flags().Var(&c.date, "host-date", "the `DATE` at which a host on the virtual clock starts, or now (default "+supervisor.DefaultDate.Format(time.DateOnly)+")")
}

// checkVirtualOnly refuses flags that only a host command on the virtual clock has a use for.
func checkVirtualOnly(cmd *cobra.Command, isSupervised bool) error {
	for _, flag := range []string{"speed", "host-date"} {
		if cmd.Flags().Changed(flag) && !isSupervised {
			return fmt.Errorf("--%s needs --clock virtual, and a host command after --", flag)
		}
	}
	return nil
}

// clockFlag takes the name of a clock. It is "" if none was given.
type clockFlag struct{ scenario.Clock }

func (*clockFlag) Type() string     { return "clock" }
func (c *clockFlag) String() string { return string(c.Clock) }

func (c *clockFlag) Set(text string) (err error) {
	c.Clock, err = oneOf("clock", text, scenario.Clocks)
	return err
}

// dateFlag takes a date, a date with a time, or the word now. It writes now as the
// time that it stood for, so that a reproduce command gives the host the same date.
type dateFlag struct{ time.Time }

// A host's date stays within these years, so that it fits in 64 bits of nanoseconds.
const (
	firstYear = 1970
	lastYear  = 2150
)

func (*dateFlag) Type() string { return "date" }

func (d *dateFlag) String() string {
	if d.IsZero() {
		return ""
	}
	return d.Format(time.RFC3339Nano)
}

func (d *dateFlag) Set(text string) error {
	if text == "now" {
		d.Time = time.Now().UTC().Truncate(time.Second)
		return nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		date, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if d.Time = date.UTC(); d.Year() < firstYear || d.Year() > lastYear {
			return fmt.Errorf("the year goes from %d to %d", firstYear, lastYear)
		}
		return nil
	}
	return errors.New("write it like 2027-03-01 or 2027-03-01T09:30:00Z, or write now")
}

// speedFlag takes a multiple of real time, or max, which it holds as 0.
type speedFlag float64

const (
	minSpeed = 0.001
	maxSpeed = 1e6
)

func (*speedFlag) Type() string { return "speed" }

func (s *speedFlag) String() string {
	if *s == 0 {
		return "max"
	}
	return strconv.FormatFloat(float64(*s), 'f', -1, 64)
}

func (s *speedFlag) Set(text string) error {
	if text == "max" {
		*s = 0
		return nil
	}
	if speed, err := strconv.ParseFloat(text, 64); err == nil && minSpeed <= speed && speed <= maxSpeed {
		*s = speedFlag(speed)
		return nil
	}
	return fmt.Errorf("it is a number from %v to %.0f, or max", minSpeed, maxSpeed)
}
