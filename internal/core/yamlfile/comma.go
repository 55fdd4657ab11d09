package yamlfile

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/isaac-tools/isaac-sim/internal/core/units"
)

// Inside braces or brackets a comma ends a value, so YAML reads {rate_hz: 12,5}
// as a rate of 12 and a key 5, and [0,5, 2] as three numbers.

var (
	numberWithComma = regexp.MustCompile(`^\s*[-+]?\d[\d.]*,\d`)
	endingNumber    = regexp.MustCompile(`(?:^|[\s<>=(*/])([-+]?\d[\d.]*)$`)
	leadingNumber   = regexp.MustCompile(`^\d[\d.]*`)
)

// refuseSplitNumbers records a problem for each number of a flow map or list
// that a comma has probably cut in two, and reports whether there was one.
func (b *treeBuilder) refuseSplitNumbers(source *yaml.Node) (found bool) {
	nodes := source.Content
	isSplit, step, fix := func(i int) bool { return isRestOfNumber(nodes[i-1], nodes[i], nodes[i+1]) }, 2, "or quote it if it is text"
	if source.Kind == yaml.SequenceNode {
		spaced := hasSpacedComma(nodes)
		isSplit, step, fix = func(i int) bool { return isSplitItem(nodes, i, spaced) }, 1, "or put a space after the comma if these are two items"
	}
	for i := step; i < len(nodes); i += step {
		if !isSplit(i) {
			continue
		}
		first := lastValue(nodes[i-1])
		pieces := []string{endingNumber.FindStringSubmatch(first.Value)[1], leadingNumber.FindString(nodes[i].Value)}
		for ; i+step < len(nodes) && continuesNumber(nodes[i], nodes[i+step]); i += step {
			pieces = append(pieces, leadingNumber.FindString(nodes[i+step].Value))
		}
		number := strings.Join(pieces, ",")
		b.reader.Errorf(Pos{b.file, first.Line}, "the comma in %.40s ends the value; %.80s, %s", number, units.CommaFix(number), fix)
		found = true
	}
	return found
}

// isRestOfNumber reports whether a key is digits with no value, and follows a
// value that ends in a number.
func isRestOfNumber(before, key, value *yaml.Node) bool {
	return isPlain(value) && value.Value == "" && isPlain(key) && leadingNumber.MatchString(key.Value) &&
		isPlain(before) && endingNumber.MatchString(before.Value)
}

// isSplitItem reports whether item i is the rest of a number. [1,2] is a pair,
// so there must be further evidence that this comma differs from the others.
func isSplitItem(items []*yaml.Node, i int, spaced bool) bool {
	before, item := lastValue(items[i-1]), items[i]
	var differs bool
	switch {
	case before != items[i-1] || !isNumber(before): // [wait: 1,5s] or [voltage > 3,5]
		differs = true
	case strings.Contains(before.Value, ".") || isPadded(before.Value):
	case !isNumber(item) && (before.Value != "0" || len(items) != 2): // [1,5m], but not the point [0,5m]
		differs = true
	default:
		differs = spaced || isPadded(item.Value)
	}
	return differs && continuesNumber(before, item)
}

// isPadded reports whether a number starts with a zero that it does not need.
func isPadded(number string) bool {
	return len(number) > 1 && number[0] == '0' && '0' <= number[1] && number[1] <= '9'
}

// continuesNumber reports whether a comma alone separates a number at the end of
// before from the digits that start next.
func continuesNumber(before, next *yaml.Node) bool {
	return gap(before, next) == 1 && isPlain(next) && leadingNumber.MatchString(next.Value) &&
		!strings.HasPrefix(next.Value, "0x") && endingNumber.MatchString(before.Value)
}

// hasSpacedComma reports whether a comma and a space separate any two items on one line.
func hasSpacedComma(items []*yaml.Node) bool {
	for i := 1; i < len(items); i++ {
		if gap(items[i-1], items[i]) > 1 {
			return true
		}
	}
	return false
}

// gap counts the characters from a plain scalar to the next node on its line, or is 0.
func gap(before, next *yaml.Node) int {
	if !isPlain(before) || before.Anchor != "" || before.Line != next.Line {
		return 0
	}
	return next.Column - before.Column - utf8.RuneCountInString(before.Value)
}

// lastValue returns the value of an item such as that of [wait: 1s], or else the item.
func lastValue(item *yaml.Node) *yaml.Node {
	if item.Kind == yaml.MappingNode && len(item.Content) == 2 {
		return item.Content[1]
	}
	return item
}

func isPlain(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Style == 0 }

func isNumber(node *yaml.Node) bool { return scalarKinds[node.ShortTag()] == Number }
