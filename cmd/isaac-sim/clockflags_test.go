package main

import (
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/internal/testrun"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestClockFlagsAreWrittenAsTheyCanBeTypedAgain(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		flag        pflag.Value
		typed, want string
	}{
		{new(clockFlag), "virtual", "virtual"},
		{new(clockFlag), "fast", refused},
		{new(speedFlag), "max", "max"},
		{new(speedFlag), "0.50", "0.5"},
		{new(speedFlag), "0", refused},
		{new(speedFlag), "NaN", refused},
		{new(dateFlag), "2027-03-01", "2027-03-01T00:00:00Z"},
		{new(dateFlag), "2027-03-01T09:30:00+01:00", "2027-03-01T08:30:00Z"},
		{new(dateFlag), "1969-12-31", refused},
		{new(dateFlag), "March", refused},
	} {
		if err := c.flag.Set(c.typed); (err != nil) != (c.want == refused) || err == nil && c.flag.String() != c.want {
			t.Errorf("%q gave %q, and the error %v", c.typed, c.flag, err)
		}
	}
	var now, again dateFlag
	if now.Set("now") != nil || again.Set(now.String()) != nil || !again.Equal(now.Time) || time.Since(now.Time) > time.Hour {
		t.Errorf("now is %v, and is read back as %v", now, again)
	}
}

func TestOnlyASlowTestThatCouldBeVirtualGetsTheHint(t *testing.T) {
	if err := run.CheckVirtual(fleet.Transports{}, peripherals.Options{}); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct {
		line string
		took time.Duration
		want bool
	}{
		{"", time.Minute, true},
		{"", time.Second, false},
		{"clock: real", time.Minute, false},
		{"clock: virtual", time.Minute, false},
		{"transport: ble", time.Minute, false},
	} {
		var test testCommand
		test.batch.Host = []string{"agent"}
		source := testrun.Source{Path: "test.yaml", Text: []byte("body: isaac.yaml\nduration: 1s\n" + c.line)}
		loaded := transporttest.Must(testrun.Load(source, scenario.Options{Host: scenario.HostCommand}, fleet.Transports{}, test.batch.Host))(t)
		test.batch.Scenarios = []testrun.Loaded{loaded}
		if hint := test.clockHint(c.took); strings.Contains(hint, "--clock virtual") != c.want {
			t.Errorf("%q, after %v: the hint is %q", c.line, c.took, hint)
		}
	}
}
