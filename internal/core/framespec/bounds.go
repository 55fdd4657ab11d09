package framespec

import (
	"math"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// Bounds is a range of numbers, both ends included.
type Bounds struct {
	Low, High float64
}

// Holds reports whether value is within the bounds.
func (b Bounds) Holds(value float64) bool { return b.Low <= value && value <= b.High }

// parseBounds reads a comparison such as "> 100", or a range such as "3..5".
func parseBounds(text string) (Bounds, bool) {
	number := func(text string) (float64, bool) {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return value, err == nil && !math.IsNaN(value)
	}
	text = strings.TrimSpace(text)
	if lowText, highText, isRange := strings.Cut(text, ".."); isRange {
		low, lowOK := number(lowText)
		high, highOK := number(highText)
		return Bounds{low, high}, lowOK && highOK && low <= high
	}
	rest := strings.TrimLeft(text, "<>=")
	value, ok := number(rest)
	bounds, known := map[string]Bounds{
		"==": {value, value},
		"<=": {math.Inf(-1), value}, "<": {math.Inf(-1), math.Nextafter(value, math.Inf(-1))},
		">=": {value, math.Inf(1)}, ">": {math.Nextafter(value, math.Inf(1)), math.Inf(1)},
	}[text[:len(text)-len(rest)]]
	return bounds, ok && known
}

// ReadBounds reads a number, a comparison or a range.
func ReadBounds(node *yamlfile.Node) Bounds {
	if number, ok := node.AsNumber(); ok {
		return Bounds{number, number}
	}
	bounds, ok := parseBounds(node.Str())
	if !ok {
		node.Errorf("expected a number, a comparison like \"> 100\" or a range like 3..5, found %.40q", node.Text)
	}
	return bounds
}
