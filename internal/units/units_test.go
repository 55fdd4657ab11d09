package units

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for _, test := range []struct {
		text, unit string
		want       float64
	}{
		{"450g", "kg", 0.45}, {" 21 mm ", "m", 0.021}, {"21\u00a0mm", "m", 0.021}, {"−.5m", "m", -0.5}, {"1e3mm", "m", 1},
		{"2280mah", "C", 8208}, {"80 %", "%", 0.8}, {"50 µA", "A", 50e-6}, {"40 mΩ", "ohm", 0.04},
		{"25 °C", "K", 298.15}, {"60 rpm", "rad/s", 2 * math.Pi}, {"180°", "rad", math.Pi},
		{"2 g", "m/s^2", 19.6133}, {"1 m/s²", "m/s^2", 1}, {"1 kg·cm", "N*m", 0.0980665},
		{"0", "m", 0}, {"1.5", "", 1.5}, {"3 lx", "lx", 3},
	} {
		if got, err := Parse(test.text, test.unit); err != nil || math.Abs(got-test.want) > 1e-9 {
			t.Errorf("Parse(%q, %q) = %v, %v; want %v", test.text, test.unit, got, err, test.want)
		}
	}
}

func TestTorqueIsReadAsDatasheetsWriteIt(t *testing.T) {
	for want, symbols := range map[float64][]string{
		2:        {"N.m", "N-m", "Nm", "N m", "N·m"},
		0.002:    {"mN.m", "mNm"},
		0.196133: {"kg.cm", "kg-cm", "kg·cm", "kg⋅cm", "kg cm", "kgf·cm", "Kgf.cm"},
	} {
		for _, symbol := range symbols {
			if got, err := Parse("2 "+symbol, "N*m"); err != nil || math.Abs(got-want) > 1e-9 {
				t.Errorf("2 %s is %v, %v; want %v", symbol, got, err, want)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, test := range []struct{ text, unit, want string }{
		{"450", "kg", "no unit; write it like 450g"},
		{"0", "K", "no unit"},
		{"5 V", "A", "wrong unit; use one of mA, A"},
		{"2 kg/cm", "N*m", "use one of N*m, mN*m, kg*cm,"},
		{"heavy", "kg", "not a number"},
		{"NaN V", "V", "not a number"},
		{"1e999V", "V", "too large"},
		{"1e308h", "s", "too large"},
		{"3,7 V", "V", "with a point"},
		{"3 7 V", "V", "with a point"},
		{"5x", "", "not a plain number"},
	} {
		if _, err := Parse(test.text, test.unit); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("Parse(%q, %q) gives %v, want %q", test.text, test.unit, err, test.want)
		}
	}
}

func TestFormatIsReadBack(t *testing.T) {
	for unit := range spellings {
		text := Format(1.25, unit)
		if got, err := Parse(text, unit); err != nil || math.Abs(got-1.25) > 1e-9 {
			t.Errorf("1.25 %s is written %q, and read as %v, %v", unit, text, got, err)
		}
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"500 ms": 500 * time.Millisecond, "0.5s": 500 * time.Millisecond, "1m 30s": 90 * time.Second,
		"2 min": 2 * time.Minute, "50d": 1200 * time.Hour, "5 µs": 5 * time.Microsecond, "0": 0,
	} {
		if got, err := ParseDuration(text); err != nil || got != want {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"500": "no unit", "-1s": "negative", "-1d": "negative", "1e300d": "ten years", "1 5s": "with a point",
	} {
		if _, err := ParseDuration(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("ParseDuration(%q) gives %v, want %q", text, err, want)
		}
	}
}
