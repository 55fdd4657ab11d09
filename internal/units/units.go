// Package units reads quantities as people write them ("450g", "21 mm",
// "2280mAh") and returns them in SI units.
package units

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ZeroCelsius is 0 °C in kelvin.
const ZeroCelsius = 273.15

const (
	degree  = math.Pi / 180
	gravity = 9.80665
)

// spelling is one way to write a unit: SI = number × factor + offset.
type spelling struct {
	symbol         string
	factor, offset float64
}

// spellings lists, for each SI symbol, what a user may write. "%" is a
// fraction from 0 to 1, and "" a plain number.
var spellings = map[string][]spelling{
	"":      {{"", 1, 0}},
	"%":     {{"%", 0.01, 0}},
	"kg":    {{"g", 1e-3, 0}, {"kg", 1, 0}},
	"m":     {{"mm", 1e-3, 0}, {"cm", 1e-2, 0}, {"m", 1, 0}},
	"m/s":   {{"m/s", 1, 0}, {"cm/s", 1e-2, 0}, {"mm/s", 1e-3, 0}},
	"m/s^2": {{"m/s^2", 1, 0}, {"m/s2", 1, 0}, {"g", gravity, 0}, {"mg", gravity * 1e-3, 0}, {"ug", gravity * 1e-6, 0}},
	"rad":   {{"deg", degree, 0}, {"°", degree, 0}, {"rad", 1, 0}},
	"rad/s": {{"rpm", math.Pi / 30, 0}, {"deg/s", degree, 0}, {"°/s", degree, 0}, {"dps", degree, 0}, {"rad/s", 1, 0}},
	"V":     {{"V", 1, 0}, {"mV", 1e-3, 0}},
	"A":     {{"mA", 1e-3, 0}, {"A", 1, 0}, {"uA", 1e-6, 0}},
	"C":     {{"mAh", 3.6, 0}, {"Ah", 3600, 0}},
	"ohm":   {{"ohm", 1, 0}, {"mohm", 1e-3, 0}, {"Ω", 1, 0}, {"mΩ", 1e-3, 0}},
	"Hz":    {{"Hz", 1, 0}, {"kHz", 1e3, 0}},
	"N*m": {
		{"N*m", 1, 0}, {"mN*m", 1e-3, 0}, {"kg*cm", gravity * 1e-2, 0}, {"kgf*cm", gravity * 1e-2, 0},
		{"kg*mm", gravity * 1e-3, 0}, {"kgf*mm", gravity * 1e-3, 0},
	},
	"kg*m^2": {{"kg*m^2", 1, 0}, {"g*cm^2", 1e-7, 0}},
	"K":      {{"°C", 1, ZeroCelsius}, {"C", 1, ZeroCelsius}, {"degC", 1, ZeroCelsius}, {"K", 1, 0}},
	"B/s":    {{"B/s", 1, 0}, {"kB/s", 1e3, 0}, {"baud", 0.1, 0}},
	"s": {
		{"ms", 1e-3, 0}, {"s", 1, 0}, {"us", 1e-6, 0}, {"sec", 1, 0},
		{"min", 60, 0}, {"m", 60, 0}, {"h", 3600, 0}, {"d", 86400, 0},
	},
}

func spellingsOf(unit string) []spelling {
	if known, ok := spellings[unit]; ok {
		return known
	}
	return []spelling{{unit, 1, 0}}
}

// forms lists the symbol and, for a product, the ways that datasheets write it.
func (s spelling) forms() []string {
	forms := []string{s.symbol}
	if left, right, isProduct := strings.Cut(s.symbol, "*"); isProduct {
		for _, mark := range []string{"", ".", "-", "⋅"} {
			forms = append(forms, left+mark+right)
		}
	}
	return forms
}

func (s spelling) matches(symbol string) bool {
	return slices.ContainsFunc(s.forms(), func(form string) bool { return strings.EqualFold(form, symbol) })
}

// Symbols lists the ways to write unit, an SI symbol.
func Symbols(unit string) (symbols []string) {
	for _, s := range spellingsOf(unit) {
		symbols = append(symbols, s.forms()...)
	}
	return symbols
}

// choices lists one form of each spelling, for an error.
func choices(unit string) string {
	var symbols []string
	for _, s := range spellingsOf(unit) {
		symbols = append(symbols, s.symbol)
	}
	return strings.Join(symbols, ", ")
}

var (
	quantityPattern = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(.*)$`)
	typography      = strings.NewReplacer("µ", "u", "μ", "u", "·", "*", "²", "^2", "−", "-")
)

// compact drops spaces, but not those between digits: "1 5 V" is not 15 V.
func compact(text string) string {
	const numeric = "0123456789."
	var joined []byte
	for word := range strings.FieldsSeq(text) {
		if len(joined) > 0 && strings.IndexByte(numeric, joined[len(joined)-1]) >= 0 && strings.IndexByte(numeric, word[0]) >= 0 {
			joined = append(joined, ' ')
		}
		joined = append(joined, word...)
	}
	return typography.Replace(string(joined))
}

// Parse reads text as a quantity of unit, an SI symbol, and returns its value
// in that unit. Only zero may leave the unit out. A symbol that has no other
// spellings is accepted as it stands.
func Parse(text, unit string) (float64, error) {
	known := spellingsOf(unit)
	match := quantityPattern.FindStringSubmatch(compact(text))
	if match == nil {
		return 0, fmt.Errorf("%q is not a number; write it like 5%s", text, known[0].symbol)
	}
	number, _ := strconv.ParseFloat(match[1], 64) // it can only overflow, to an infinity
	for _, s := range known {
		if s.matches(match[2]) {
			if value := number*s.factor + s.offset; !math.IsInf(value, 0) {
				return value, nil
			}
			return 0, fmt.Errorf("%q is too large", text)
		}
	}
	switch {
	case strings.IndexAny(match[2], ", ") == 0:
		return 0, fmt.Errorf("%q has a comma or a space in its number; write decimals with a point, and no other marks", text)
	case unit == "":
		return 0, fmt.Errorf("%q is not a plain number", text)
	case match[2] == "" && number == 0 && known[0].offset == 0:
		return 0, nil
	case match[2] == "":
		return 0, fmt.Errorf("%s has no unit; write it like %s%s (units: %s)", text, match[1], known[0].symbol, choices(unit))
	}
	return 0, fmt.Errorf("%q has the wrong unit; use one of %s", text, choices(unit))
}

// Scale reads a spelling of unit, such as "mV", or a multiple of one, such as
// "10mV". A number of those is number × step + zero in SI units.
func Scale(text, unit string) (step, zero float64, err error) {
	multiple, symbol := "1", text
	if match := quantityPattern.FindStringSubmatch(compact(text)); match != nil {
		multiple, symbol = match[1], match[2]
	}
	if !slices.ContainsFunc(spellingsOf(unit), func(s spelling) bool { return s.matches(compact(symbol)) }) {
		return 0, 0, fmt.Errorf("%q has the wrong unit; use one of %s", text, choices(unit))
	}
	zero, _ = Parse("0"+symbol, unit)
	one, err := Parse(multiple+symbol, unit)
	if err == nil && one <= zero {
		err = fmt.Errorf("%q is not above zero", text)
	}
	return one - zero, zero, err
}

// Format writes an SI value in the unit that people most often use for it.
func Format(value float64, unit string) string {
	usual := spellingsOf(unit)[0]
	return strconv.FormatFloat((value-usual.offset)/usual.factor, 'g', 12, 64) + usual.symbol
}

// FormatShortest writes an SI value to six digits, in the unit that needs the fewest.
func FormatShortest(value float64, unit string) string {
	var shortest, symbol string
	for _, s := range spellingsOf(unit) {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat((value-s.offset)/s.factor, 'g', 6, 64), 64)
		if number := strconv.FormatFloat(rounded, 'f', -1, 64); shortest == "" || len(number) < len(shortest) {
			shortest, symbol = number, s.symbol
		}
	}
	return shortest + symbol
}

// maxDuration keeps sums of a few durations inside an int64 of nanoseconds.
const maxDuration = 10 * 365 * 24 * time.Hour

// ParseDuration reads a length of time: "500 ms", "0.5s", "1m30s" or "2d".
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(compact(text))
	if err != nil {
		seconds, err := Parse(text, "s")
		if err != nil {
			return 0, err
		}
		duration = time.Duration(math.Round(max(-1, min(seconds, maxDuration.Seconds()+1)) * 1e9))
	}
	switch {
	case duration < 0:
		return 0, errors.New("a length of time cannot be negative")
	case duration > maxDuration:
		return 0, fmt.Errorf("%q is longer than the limit of ten years", text)
	}
	return duration, nil
}
