package fileschema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// Patterns keep to what the regular expressions of JavaScript and Go share.
const (
	space   = "[\\s\u00a0\u2009\u202f]*"
	decimal = `[-+−]?` + space + `(\d[\d_]*\.?\d*|\.\d+)([eE][-+−]?\d+)?`
	numeric = decimal + `|[-+]?0[xXoObB][\da-fA-F_]+`
	zero    = `[-+]?0*\.?0*`
)

// unitVariants makes a unit's pattern also match signs such as µ, · and ².
var unitVariants = strings.NewReplacer("[uU]", "[uUµμ]", `\*`, "[*·]", `\^`+space+"2", `(\^2|²)`, "°", "[°º]")

func anchored(pattern string) string { return "^" + space + "(" + pattern + ")" + space + "$" }

func matching(pattern string) *schema { return &schema{Type: []string{"string"}, Pattern: pattern} }

// anyCase matches a word in any case, with gap between its letters.
func anyCase(word, gap string) string {
	var letters []string
	for _, letter := range word {
		if lower, upper := unicode.ToLower(letter), unicode.ToUpper(letter); lower != upper {
			letters = append(letters, fmt.Sprintf("[%c%c]", lower, upper))
		} else {
			letters = append(letters, regexp.QuoteMeta(string(letter)))
		}
	}
	return strings.Join(letters, gap)
}

// namePattern matches what suggest.Match takes for one of names.
func namePattern(names ...string) string {
	const gap = `[-_\s]*`
	var patterns []string
	for _, name := range names {
		patterns = append(patterns, anyCase(suggest.Fold(name), gap))
	}
	return "^" + gap + "(" + strings.Join(patterns, "|") + ")" + gap + "$"
}

func enum[S ~string](names []S) *schema {
	s := &schema{}
	for _, name := range names {
		if !slices.Contains(s.Enum, string(name)) {
			s.Enum = append(s.Enum, string(name))
		}
	}
	return s
}

// choice offers names, and takes them in any case and with any separators.
func choice[S ~string](names ...S) *schema {
	plain := enum(names)
	return either(plain, matching(namePattern(plain.Enum...)))
}

// suggested offers names, and takes any other text too.
func suggested[S ~string](names ...S) *schema { return either(enum(names), text()) }

// text is any scalar, since 7 and true are read as they were written.
func text() *schema { return ofType("string", "number", "boolean", "null") }

func boolean() *schema {
	return either(ofType("boolean"), matching(namePattern(slices.Concat(yamlfile.TrueWords, yamlfile.FalseWords)...)))
}

func number() *schema { return &schema{Type: []string{"number", "string"}, Pattern: anchored(numeric)} }

func between(low, high float64) *schema {
	s := number()
	s.Minimum, s.Maximum = &low, &high
	return s
}

// bareNumber is a number that is not in quotes.
func bareNumber(low, high float64) *schema {
	return &schema{Type: []string{"number"}, Minimum: &low, Maximum: &high}
}

func integer(low, high float64) *schema {
	s := between(low, high)
	s.Type[0] = "integer"
	return s
}

func unitPattern(unit string) string {
	var patterns []string
	for _, symbol := range units.Symbols(unit) {
		patterns = append(patterns, unitVariants.Replace(anyCase(symbol, space)))
	}
	return "(" + strings.Join(patterns, "|") + ")"
}

// withUnit is text that matches pattern, or zero, which needs no unit.
func withUnit(pattern, unit string) *schema {
	s := matching(anchored(pattern + "|" + zero))
	s.TypeError = "Write a number with its unit: " + units.Choices(unit) + "."
	s.PatternError = s.TypeError
	return &schema{If: bareNumber(0, 0), Else: s}
}

// quantity is a number with any spelling of unit, an SI symbol.
func (d definitions) quantity(unit string) *schema {
	if unit == "" {
		return number()
	}
	name := "in_" + strings.NewReplacer("%", "percent", "/", "_per_", "*", "_", "^", "").Replace(unit)
	return d.define(name, func() *schema { return withUnit(decimal+space+unitPattern(unit), unit) })
}

// figure is a quantity with its meaning and range.
func (d definitions) figure(meaning, unit string, low, high float64) *schema {
	value := between(low, high)
	if unit != "" {
		value = d.quantity(unit)
	}
	return value.doc(fmt.Sprintf("%s (%s to %s)", meaning, units.FormatShortest(low, unit), units.FormatShortest(high, unit)))
}

// duration is a length of time, which may be a sum such as 1m30s.
func (d definitions) duration() *schema {
	return d.define("duration", func() *schema {
		return withUnit("("+decimal+space+unitPattern("s")+space+")+", "s")
	})
}
