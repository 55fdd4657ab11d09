package boards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// readingsOf returns the readings of each sensor, by index.
func readingsOf(tap *simtest.Tap) map[int][]protocol.Reading {
	readings := map[int][]protocol.Reading{}
	for _, sense := range simtest.Only[*protocol.Sense](tap) {
		for _, reading := range sense.Readings {
			readings[reading.Index] = append(readings[reading.Index], reading)
		}
	}
	return readings
}

func TestRatesKindsAndUnits(t *testing.T) {
	r := simtest.New(t, "isaac")
	r.Run(2 * s)
	readings := readingsOf(r.Tap)
	for index, c := range []struct {
		count, kind int
		low, high   float64
	}{
		{100, 3, -1, 1}, {50, 2, 1.5, 2}, {2, 2, 3.8, 4.1}, {2, 2, 70, 90}, {2, 2, 0.05, 0.2}, {2, 2, 20, 30},
		{2, 0, 0, 0}, {100, 4, 0, 0}, {100, 4, 0, 0}, {100, 4, 0, 0},
	} {
		got := readings[index]
		if len(got) != c.count || got[0].Kind != c.kind || got[0].Values[0] < c.low || got[0].Values[0] > c.high {
			t.Errorf("sensor %d: %d readings, the first %v; want %+v", index, len(got), got[:min(1, len(got))], c)
		}
	}
	for i, enc := range simtest.Only[*protocol.Enc](r.Tap) {
		want(t, "ENC", enc, &protocol.Enc{TimeMs: uint32(20 + 20*i), Entries: []protocol.Entry{{Index: 0}, {Index: 1}}})
	}
	want(t, "frames", len(r.Got), 2+100+100) // two are HELLO
}

func TestChargerBits(t *testing.T) {
	for profile, bits := range map[string]float64{"": 0b011, "charger_bits: {external_power: 7}": 0b10000010} {
		r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Profile: simtest.Profile(t, profile)})
		r.Robot.Physics().SetPlugged(true)
		r.Run(2 * s)
		want(t, "bits under "+profile, readingsOf(r.Tap)[6][1].Values[0], bits)
	}
}

func TestNoEncodersNoENC(t *testing.T) {
	r := simtest.New(t, "boards: [{id: b}]\nactuators: [{id: m, kind: dc_motor}]\nsensors: [{id: s, role: light, rate_hz: 200}]")
	r.Run(s)
	want(t, "ENC frames", simtest.Only[*protocol.Enc](r.Tap), nil)
	want(t, "readings", len(readingsOf(r.Tap)[0]), 200)
}

func TestStreamsSplitWhenTheyOutgrowAFrame(t *testing.T) {
	for role, frames := range map[string]int{"motion": 7, "button": 2} {
		var body strings.Builder
		body.WriteString("boards: [{id: b}]\nsensors:\n")
		for i := range 256 {
			fmt.Fprintf(&body, "  - {id: s%d, role: %s}\n", i, role)
		}
		body.WriteString("actuators:\n")
		for i := range 256 {
			fmt.Fprintf(&body, "  - {id: m%d, kind: dc_motor, encoder: true}\n", i)
		}
		r := simtest.New(t, body.String())
		r.Run(20 * ms)
		want(t, "SENSE frames of "+role, len(simtest.Only[*protocol.Sense](r.Tap)), frames)
		want(t, "sensors reported", len(readingsOf(r.Tap)), 256)
		encs := simtest.Only[*protocol.Enc](r.Tap)
		want(t, "ENC entries", []int{len(encs[0].Entries), len(encs[1].Entries)}, []int{203, 53})
	}
}
