package units

import (
	"math"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, seed := range [][2]string{{"500 ms", "s"}, {"0.5kg*cm", "N*m"}, {"-4 °C", "K"}, {"15%", "%"}, {"1e308km", "m"}, {"1m30s", "s"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, unit string) {
		if length, err := ParseDuration(text); err == nil && length < 0 {
			t.Errorf("%q lasts %v", text, length)
		}
		if !map[string]bool{"s": true, "m": true, "K": true, "%": true, "N*m": true}[unit] {
			return
		}
		if value, err := Parse(text, unit); err == nil && (math.IsNaN(value) || math.IsInf(value, 0)) {
			t.Errorf("%q is %v %s", text, value, unit)
		}
	})
}
