package formula

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/sim"
)

// The parser knows nothing of units, so each number with one is first replaced
// by a name that starts with standIn.
const standIn = "_quantity"

var (
	// The first two alternatives pass over text and names that hold digits.
	quantityPattern = regexp.MustCompile(`"[^"]*"|'[^']*'|0[xX]\w+|[\pL_][\pL\w]*|` +
		`((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?) ?(%(?:\s*[\w(]+)?|m/s(?:\^?2|²)|[°µ\pL]+(?:/s\b)?)?`)
	operatorWords = []string{"and", "or", "not", "in"}
)

func (c *compiler[E]) replaceQuantities(text string) string {
	return quantityPattern.ReplaceAllStringFunc(text, func(match string) string {
		parts := quantityPattern.FindStringSubmatch(match)
		number, unit, after := parts[1], parts[2], ""
		if rest, isPercent := strings.CutPrefix(unit, "%"); isPercent {
			if rest != "" && !slices.Contains(operatorWords, strings.TrimSpace(rest)) {
				return match // the remainder of a division
			}
			unit, after = "%", rest
		}
		if unit == "" || slices.Contains(operatorWords, unit) {
			return match
		}
		c.quantities = append(c.quantities, number+unit)
		return standIn + strconv.Itoa(len(c.quantities)-1) + " " + after
	})
}

func (c *compiler[E]) quantity(name string) (text string, ok bool) {
	digits, ok := strings.CutPrefix(name, standIn)
	index, err := strconv.Atoi(digits)
	if !ok || err != nil || index >= len(c.quantities) {
		return "", false
	}
	return c.quantities[index], true
}

// restoreQuantities puts back what the user wrote, in a message.
func (c *compiler[E]) restoreQuantities(message string) string {
	for i, text := range slices.Backward(c.quantities) {
		message = strings.ReplaceAll(message, standIn+strconv.Itoa(i), text)
	}
	return message
}

// convert gives a quantity the unit of the value before it, or else of the
// first value in its comparison that it fits.
func (c *compiler[E]) convert(text string) Term[E] {
	if strings.EqualFold(strings.TrimLeft(text, "0123456789.eE+-"), "K") {
		return c.failf("%s could be a temperature or a difference; write either in °C", text)
	}
	if fraction, err := In(text, sim.Fraction); err == nil && strings.HasSuffix(text, "%") {
		term := constant[E](fraction, sim.Plain)
		term.scale = percentage
		return term
	}
	for _, unit := range append([]sim.Unit{c.latest}, c.units...) {
		if number, err := In(text, unit); err == nil {
			return constant[E](number, unit)
		}
	}
	return c.failf("the unit of %s fits no value beside it; change it, or leave it out", text)
}

// In reads a number with a unit, such as "20cm", as a number of unit.
func In(text string, unit sim.Unit) (float64, error) {
	number, err := units.Parse(text, unit.SI)
	if err != nil {
		return 0, err
	}
	if unit.Symbol != "" {
		step, zero, _ := units.Scale(unit.Symbol, unit.SI)
		number = (number - zero) / step
	}
	// Twelve digits undo the rounding of the conversion, so that 500ms equals 500.
	return strconv.ParseFloat(strconv.FormatFloat(number, 'g', 12, 64), 64)
}
