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
		{"450", "kg", "no unit; write the one that you mean: 450g or 450kg"},
		{"0", "K", "no unit"},
		{"5 V", "A", "wrong unit; use one of mA, A"},
		{"2 kg/cm", "N*m", "use one of N*m, mN*m, kg*cm,"},
		{"heavy", "kg", "not a number"},
		{"NaN V", "V", "not a number"},
		{"1e999V", "V", "too large"},
		{"1e308h", "s", "too large"},
		{"3,7 V", "V", "write 3.7"},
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

func TestUnitsAreReadAsPeopleWriteThem(t *testing.T) {
	for _, test := range []struct {
		text, unit string
		want       float64
	}{
		{"1200 grams", "kg", 1.2}, {"2.6lb", "kg", 1.179340162}, {"16 oz", "kg", 0.45359237}, {"2 inches", "m", 0.0508},
		{"1 foot", "m", 0.3048}, {"3 Meters", "m", 3}, {"180 degrees", "rad", math.Pi}, {"25 ºC", "K", 298.15},
		{"25 degrees C", "K", 298.15}, {"3.7 volts", "V", 3.7}, {"80 per cent", "%", 0.8}, {"100 oz-in", "N*m", 0.706155181},
	} {
		if got, err := Parse(test.text, test.unit); err != nil || math.Abs(got-test.want) > 1e-9 {
			t.Errorf("Parse(%q, %q) = %v, %v; want %v", test.text, test.unit, got, err, test.want)
		}
	}
	for text, want := range map[string]time.Duration{
		"1.5 seconds": 1500 * time.Millisecond, "2 mins": 2 * time.Minute, "1 hour 30 minutes": 90 * time.Minute,
		"1d12h": 36 * time.Hour, "1e3 msec": time.Second,
	} {
		if got, err := ParseDuration(text); err != nil || got != want {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestNoTwoUnitsOfAQuantityShareAName(t *testing.T) {
	for unit := range spellings {
		for _, s := range append(spellings[unit], rareSpellings[unit]...) {
			for _, form := range s.forms() {
				if found, _ := findSpelling(form, unit); found != s {
					t.Errorf("%q is read as %q, not %q", form, found.symbol, s.symbol)
				}
			}
		}
	}
}

func TestAdviceIsNeverOffByAFactor(t *testing.T) {
	for _, test := range []struct{ text, unit, want string }{
		{"0.02", "m", ": 0.02mm, 0.02cm or 0.02m"},
		{"0.15", "%", ": 15% or 0.15%"},
		{"15", "%", "write 15%"},
		{"2", "s", ": 2ms, 2s, 2us, 2min, 2h or 2d"},
		{"1,200 g", "kg", "write 1200 or 1.200"},
		{"1'200 g", "kg", "write 1200"},
		{"1.200,5 g", "kg", "with a point, and no other marks"},
		{"8 kb/s", "B/s", "use one of B/s, kB/s, baud"},
	} {
		if _, err := Parse(test.text, test.unit); !strings.HasSuffix(fmt.Sprint(err), test.want) {
			t.Errorf("Parse(%q, %q) gives %v, want %q", test.text, test.unit, err, test.want)
		}
	}
}
