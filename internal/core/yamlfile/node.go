package yamlfile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
)

// Kind is what a node holds, in JSON's terms.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

// Node is one value of a file. Aliases share nodes, so copy one to change it.
//
// A nil *Node is an absent value: every method that reads accepts it and
// returns a zero value. A method that finds the wrong thing records a problem
// with the Reader and does the same.
type Node struct {
	Pos
	Kind   Kind
	Text   string  // a scalar as written, without quotes
	Items  []*Node // of a List
	Fields []Field // of a Map, in file order
	reader *Reader
}

// Field is one entry of a map.
type Field struct {
	Key, Value *Node
}

// Errorf records a problem at this node, which must not be nil.
func (n *Node) Errorf(format string, args ...any) { n.reader.Errorf(n.Pos, format, args...) }

// Present reports whether there is a value, and it is not null.
func (n *Node) Present() bool { return n != nil && n.Kind != Null }

func (n *Node) describe() string {
	switch n.Kind {
	case List:
		return "a list"
	case Map:
		return "a map"
	case Null:
		return "nothing"
	}
	return fmt.Sprintf("%.60q", n.Text)
}

// Map returns the entries of a map.
func (n *Node) Map() []Field {
	if !n.Present() {
		return nil
	}
	if n.Kind != Map {
		n.Errorf("expected a map of \"key: value\" entries, found %s", n.describe())
	}
	return n.Fields
}

// List returns the items of a list.
func (n *Node) List() []*Node {
	if !n.Present() {
		return nil
	}
	if n.Kind != List {
		n.Errorf("expected a list, found %s; start each item with \"- \"", n.describe())
	}
	return n.Items
}

// OneOrList returns the items of a list, or any other value as a list of one.
func (n *Node) OneOrList() []*Node {
	if n.Present() && n.Kind != List {
		return []*Node{n}
	}
	return n.List()
}

// Get returns the value of a key: nil if it is absent, a Null node if it is null.
func (n *Node) Get(key string) *Node {
	for _, field := range n.Map() {
		if field.Key.Text == key {
			return field.Value
		}
	}
	return nil
}

// Require is Get for a key that must have a value. It returns nil without one.
func (n *Node) Require(key string) *Node {
	value := n.Get(key)
	if value.Present() {
		return value
	}
	if n != nil && (n.Kind == Map || n.Kind == Null) {
		n.Errorf("%q is missing; add it to this entry", key)
	}
	return nil
}

// Only records a problem for each key of a map that is not among known, and
// reports whether there was none.
func (n *Node) Only(known ...string) bool {
	ok := true
	for _, field := range n.Map() {
		if !slices.Contains(known, field.Key.Text) {
			field.Key.Errorf("unknown key %.60q; %s", field.Key.Text, suggest.Fix(field.Key.Text, known))
			ok = false
			if n.reader.Full() {
				break
			}
		}
	}
	return ok
}

// scalar returns the text of a scalar; what names the value wanted.
func (n *Node) scalar(what string) (text string, ok bool) {
	if n == nil {
		return "", false
	}
	if n.Kind == Null || n.Kind == List || n.Kind == Map {
		n.Errorf("expected %s, found %s", what, n.describe())
		return "", false
	}
	return n.Text, true
}

// Str returns any scalar as it was written, so 1.20 stays "1.20".
func (n *Node) Str() string {
	if !n.Present() {
		return ""
	}
	text, _ := n.scalar("text")
	return text
}

// The words for true and false, in any case.
var (
	TrueWords  = []string{"true", "yes", "on"}
	FalseWords = []string{"false", "no", "off"}
)

// AsBool returns the truth that a scalar spells, quoted or not.
func (n *Node) AsBool() (value, ok bool) {
	word := strings.ToLower(strings.TrimSpace(n.Text))
	value = slices.Contains(TrueWords, word)
	return value, value || slices.Contains(FalseWords, word)
}

// Bool reads true or false, also written yes or no, on or off.
func (n *Node) Bool() bool {
	if _, ok := n.scalar("true or false"); !ok {
		return false
	}
	value, ok := n.AsBool()
	if !ok {
		n.Errorf("expected true or false, found %s", n.describe())
	}
	return value
}

// AsNumber returns the finite number that a scalar spells, quoted or not, in
// decimal or after 0x, 0o or 0b. A leading zero does not mean octal.
func (n *Node) AsNumber() (float64, bool) {
	if n == nil {
		return 0, false
	}
	text := strings.ReplaceAll(strings.TrimSpace(n.Text), "_", "")
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number, !math.IsInf(number, 0) && !math.IsNaN(number)
	}
	number, err := strconv.ParseInt(text, 0, 64)
	return float64(number), err == nil
}

// Float reads a plain number from low to high.
func (n *Node) Float(low, high float64) float64 {
	if _, ok := n.scalar("a number"); !ok {
		return 0
	}
	number, ok := n.AsNumber()
	switch {
	case ok:
		return n.inRange(number, "", low, high)
	case numberWithComma.MatchString(n.Text):
		n.Errorf("expected a number, found %s; %s", n.describe(), units.CommaFix(n.Text))
	default:
		n.Errorf("expected a number, found %s", n.describe())
	}
	return 0
}

// Int reads a whole number from low to high, which must be within ±2^53.
func (n *Node) Int(low, high int64) int64 {
	number := n.Float(float64(low), float64(high))
	if number != math.Trunc(number) {
		n.Errorf("expected a whole number, found %s", n.Text)
	}
	return int64(number)
}

// Quantity reads a number with a unit, such as "21 mm", and returns it in
// unit, an SI symbol. low and high are in that unit too.
func (n *Node) Quantity(unit string, low, high float64) float64 {
	if unit == "" {
		return n.Float(low, high)
	}
	text, ok := n.scalar("a number with a unit")
	if !ok {
		return 0
	}
	value, err := units.Parse(text, unit)
	if err != nil {
		n.Errorf("%v", err)
		return 0
	}
	return n.inRange(value, unit, low, high)
}

func (n *Node) inRange(value float64, unit string, low, high float64) float64 {
	// Converting units may miss a bound by a rounding error.
	const slack = 1e-12
	if value < low-math.Abs(low)*slack || value > high+math.Abs(high)*slack {
		n.Errorf("%s is out of range; use %s to %s", n.Text, units.Format(low, unit), units.Format(high, unit))
	}
	return max(low, min(value, high))
}

// Duration reads a length of time, such as "500 ms" or "0.5s".
func (n *Node) Duration() time.Duration {
	text, ok := n.scalar("a length of time")
	if !ok {
		return 0
	}
	duration, err := units.ParseDuration(text)
	if err != nil {
		n.Errorf("%v", err)
	}
	return duration
}

// Choice reads one of known, whatever its case and separators. what says what
// kind of name it is, for the problem. It returns "" for anything else.
func Choice[S ~string](n *Node, what string, known []S) S {
	text, ok := n.scalar("a name")
	if !ok {
		return ""
	}
	if slices.Contains(known, S(text)) {
		return S(text)
	}
	name, ok := suggest.Match(text, known)
	if !ok {
		n.Errorf("unknown %s %q; %s", what, text, suggest.Fix(text, known))
	}
	return name
}
