package units

import (
	"math"
	"slices"
	"strings"
)

const (
	degree  = math.Pi / 180
	gravity = 9.80665
	inch    = 0.0254
	pound   = 0.45359237
)

// spelling is one way to write a unit: SI = number × factor + offset.
type spelling struct {
	symbol         string
	factor, offset float64
	// others lists more names for it, between spaces. One that ends in "(s)" has a plural.
	others string
}

// spellings lists, for each SI symbol, the units that messages offer and that
// figures are printed in. "%" is a fraction from 0 to 1, and "" a plain number.
var spellings = map[string][]spelling{
	"":   {{"", 1, 0, ""}},
	"%":  {{"%", 0.01, 0, "percent"}},
	"kg": {{"g", 1e-3, 0, "gram(s) gramme(s)"}, {"kg", 1, 0, "kgs kilo(s) kilogram(s) kilogramme(s)"}},
	"m": {
		{"mm", 1e-3, 0, "millimetre(s) millimeter(s)"}, {"cm", 1e-2, 0, "centimetre(s) centimeter(s)"}, {"m", 1, 0, "metre(s) meter(s)"},
	},
	"m/s":   {{"m/s", 1, 0, "m/sec"}, {"cm/s", 1e-2, 0, "cm/sec"}, {"mm/s", 1e-3, 0, "mm/sec"}},
	"m/s^2": {{"m/s^2", 1, 0, "m/s2"}, {"g", gravity, 0, ""}, {"mg", gravity * 1e-3, 0, ""}, {"ug", gravity * 1e-6, 0, ""}},
	"rad":   {{"deg", degree, 0, "° degs degree(s)"}, {"rad", 1, 0, "rads radian(s)"}},
	"rad/s": {{"rpm", math.Pi / 30, 0, "rev/min r/min"}, {"deg/s", degree, 0, "°/s dps deg/sec degrees/s"}, {"rad/s", 1, 0, "rad/sec"}},
	"V":     {{"V", 1, 0, "volt(s)"}, {"mV", 1e-3, 0, "millivolt(s)"}},
	"A":     {{"mA", 1e-3, 0, "milliamp(s) milliampere(s)"}, {"A", 1, 0, "amp(s) ampere(s)"}, {"uA", 1e-6, 0, "microamp(s)"}},
	"C":     {{"mAh", 3.6, 0, "mA*h"}, {"Ah", 3600, 0, "A*h"}},
	"ohm":   {{"ohm", 1, 0, "Ω ohms"}, {"mohm", 1e-3, 0, "mΩ mohms milliohm(s)"}},
	"Hz":    {{"Hz", 1, 0, "hertz"}, {"kHz", 1e3, 0, "kilohertz"}},
	"N*m": {
		{"N*m", 1, 0, ""}, {"mN*m", 1e-3, 0, ""}, {"kg*cm", gravity * 1e-2, 0, "kgf*cm"}, {"kg*mm", gravity * 1e-3, 0, "kgf*mm"},
	},
	"kg*m^2": {{"kg*m^2", 1, 0, ""}, {"g*cm^2", 1e-7, 0, ""}},
	"K":      {{"°C", 1, ZeroCelsius, "C degC degreesC celsius degreesCelsius"}, {"K", 1, 0, ""}},
	"B/s":    {{"B/s", 1, 0, "bytes/s"}, {"kB/s", 1e3, 0, ""}, {"baud", 0.1, 0, ""}},
	"s": {
		{"ms", 1e-3, 0, "msec(s) millisecond(s)"}, {"s", 1, 0, "sec(s) second(s)"}, {"us", 1e-6, 0, "usec(s) microsecond(s)"},
		{"min", 60, 0, "m mins minute(s)"}, {"h", 3600, 0, "hr(s) hour(s)"}, {"d", 86400, 0, "day(s)"},
	},
}

// rareSpellings are read, but never offered or printed.
var rareSpellings = map[string][]spelling{
	"kg":  {{"lb", pound, 0, "lbs pound(s)"}, {"oz", pound / 16, 0, "ounce(s)"}},
	"m":   {{"in", inch, 0, "inch inches"}, {"ft", 12 * inch, 0, "foot feet"}},
	"m/s": {{"km/h", 1 / 3.6, 0, ""}},
	"N*m": {{"N*cm", 1e-2, 0, ""}, {"g*cm", gravity * 1e-5, 0, "gf*cm"}, {"oz*in", pound / 16 * gravity * inch, 0, ""}},
	"s":   {{"ns", 1e-9, 0, ""}, {"week", 7 * 86400, 0, "weeks"}},
}

func spellingsOf(unit string) []spelling {
	if known, ok := spellings[unit]; ok {
		return known
	}
	return []spelling{{unit, 1, 0, ""}}
}

// forms lists its names, with their plurals, and a product as datasheets write it.
func (s spelling) forms() (forms []string) {
	for _, name := range append([]string{s.symbol}, strings.Fields(s.others)...) {
		name, hasPlural := strings.CutSuffix(name, "(s)")
		forms = append(forms, name)
		if hasPlural {
			forms = append(forms, name+"s")
		}
		if left, right, isProduct := strings.Cut(name, "*"); isProduct {
			for _, mark := range []string{"", ".", "-", "⋅"} {
				forms = append(forms, left+mark+right)
			}
		}
	}
	return forms
}

// findSpelling returns the spelling of unit that symbol names, in any case.
func findSpelling(symbol, unit string) (spelling, bool) {
	if strings.HasSuffix(symbol, "b/s") { // a small b means bits, which are not bytes
		return spelling{}, false
	}
	isSymbol := func(form string) bool { return strings.EqualFold(form, symbol) }
	// Nearly every figure has a usual symbol, which needs no list of forms.
	for _, s := range spellingsOf(unit) {
		if isSymbol(s.symbol) {
			return s, true
		}
	}
	for _, s := range slices.Concat(spellingsOf(unit), rareSpellings[unit]) {
		if slices.ContainsFunc(s.forms(), isSymbol) {
			return s, true
		}
	}
	return spelling{}, false
}

// Symbols lists all the ways to write unit, an SI symbol.
func Symbols(unit string) (symbols []string) {
	for _, s := range slices.Concat(spellingsOf(unit), rareSpellings[unit]) {
		symbols = append(symbols, s.forms()...)
	}
	return symbols
}

// Choices lists the usual ways to write unit, for a message.
func Choices(unit string) string {
	var symbols []string
	for _, s := range spellingsOf(unit) {
		symbols = append(symbols, s.symbol)
	}
	return strings.Join(symbols, ", ")
}
