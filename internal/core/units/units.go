// Package units reads quantities as people write them ("450g", "21 mm",
// "2280mAh") and returns them in SI units.
package units

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ZeroCelsius is 0 °C in kelvin.
const ZeroCelsius = 273.15

var (
	quantityPattern = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(.*)$`)
	typography      = strings.NewReplacer("µ", "u", "μ", "u", "·", "*", "²", "^2", "−", "-", "º", "°", "℃", "°C")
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
	if s, ok := findSpelling(match[2], unit); ok {
		if value := number*s.factor + s.offset; !math.IsInf(value, 0) {
			return value, nil
		}
		return 0, fmt.Errorf("%q is too large", text)
	}
	switch {
	case strings.IndexAny(match[2], ",'’") == 0:
		return 0, fmt.Errorf("%q has a mark inside its number; %s", text, CommaFix(text))
	case strings.HasPrefix(match[2], " "):
		return 0, fmt.Errorf("%q has a space in its number; write decimals with a point, and no other marks", text)
	case unit == "":
		return 0, fmt.Errorf("%q is not a plain number", text)
	case match[2] == "" && number == 0 && known[0].offset == 0:
		return 0, nil
	case match[2] == "":
		return 0, fmt.Errorf("%s has no unit; %s", text, missingUnitFix(match[1], number, unit))
	}
	return 0, fmt.Errorf("%q has the wrong unit; use one of %s", text, Choices(unit))
}

// Scale reads a spelling of unit, such as "mV", or a multiple of one, such as
// "10mV". A number of those is number × step + zero in SI units.
func Scale(text, unit string) (step, zero float64, err error) {
	multiple, symbol := "1", text
	if match := quantityPattern.FindStringSubmatch(compact(text)); match != nil {
		multiple, symbol = match[1], match[2]
	}
	if _, ok := findSpelling(compact(symbol), unit); !ok {
		return 0, 0, fmt.Errorf("%q has the wrong unit; use one of %s", text, Choices(unit))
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

// ParseDuration reads a length of time: "500 ms", "0.5s", "1 min 30 s" or "2 days".
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(compact(text))
	if err != nil {
		seconds, err := parseSeconds(text)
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

var (
	timeTerm = regexp.MustCompile(`[\d.]+\pL+`)
	timeSum  = regexp.MustCompile(`^(?:[\d.]+\pL+){2,8}$`)
)

// parseSeconds reads one quantity of time, or the sum of several.
func parseSeconds(text string) (float64, error) {
	seconds, err := Parse(text, "s")
	if err == nil || !timeSum.MatchString(compact(text)) {
		return seconds, err
	}
	for _, term := range timeTerm.FindAllString(compact(text), -1) {
		part, termErr := Parse(term, "s")
		if termErr != nil {
			return 0, err
		}
		seconds += part
	}
	return seconds, nil
}
