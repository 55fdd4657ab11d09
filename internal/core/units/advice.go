package units

import (
	"math"
	"regexp"
	"strings"
)

// missingUnitFix offers a bare number in each usual unit. To offer only one
// would be a guess, and a wrong guess is off by a factor.
func missingUnitFix(digits string, number float64, unit string) string {
	var offers []string
	if unit == "%" && math.Abs(number) <= 1 { // it is probably a fraction
		offers = append(offers, Format(number, unit))
	}
	for _, s := range spellingsOf(unit) {
		offers = append(offers, digits+s.symbol)
	}
	last := len(offers) - 1
	if last == 0 {
		return "write " + offers[0]
	}
	return "write the one that you mean: " + strings.Join(offers[:last], ", ") + " or " + offers[last]
}

var (
	markedNumber = regexp.MustCompile(`[-+]?\d[\d.]*(?:[,'’][\d.]+)+`)
	thousands    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:[,'’]\d{3})+(?:\.\d+)?$`)
	decimalComma = regexp.MustCompile(`^[-+]?\d+,\d+$`)
	groupMarks   = strings.NewReplacer(",", "", "'", "", "’", "")
)

// CommaFix says how to write the first number in text that has a decimal comma,
// or marks between its thousands.
func CommaFix(text string) string {
	number := markedNumber.FindString(text)
	whole, decimal := groupMarks.Replace(number), strings.Replace(number, ",", ".", 1)
	switch isGrouped, isDecimal := thousands.MatchString(number), decimalComma.MatchString(number); {
	case isGrouped && isDecimal:
		return "write " + whole + " or " + decimal
	case isGrouped:
		return "write " + whole
	case isDecimal:
		return "write " + decimal
	}
	return "write decimals with a point, and no other marks"
}
