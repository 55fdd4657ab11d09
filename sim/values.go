package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Value is one thing that can be observed of a robot, and perhaps set. The one
// list of them serves scenarios, the Go API and the reference.
type Value struct {
	Name string // such as "left.rpm"
	// Form is the name with its part left open, such as "MOTOR.rpm".
	Form string
	Doc  string
	Unit Unit
	// Get returns 0 or 1 for a flag, an index into Unit.Names for a name, and
	// NaN while there is no value.
	Get func(*Robot) float64
	// Settable values can be given any number from Min to Max.
	Settable bool
	Min, Max float64
	// WhyFixed is set if the value could be set in another world. It gives the cause and the fix.
	WhyFixed string

	set func(*Robot, float64)
}

// Unit says what a value's number means.
type Unit struct {
	// Symbol is the unit that the number is in, such as "rpm", and SI the SI unit of
	// the same quantity, such as "rad/s". A fraction from 0 to 1 has only the SI "%".
	Symbol, SI string
	IsFlag     bool
	Names      *protocol.Table
}

// The units of values.
var (
	Plain        = Unit{}
	Flag         = Unit{IsFlag: true}
	Fraction     = Unit{SI: "%"}
	Seconds      = Unit{Symbol: "s", SI: "s"}
	Milliseconds = Unit{Symbol: "ms", SI: "s"}
	metres       = Unit{Symbol: "m", SI: "m"}
	speed        = Unit{Symbol: "m/s", SI: "m/s"}
	acceleration = Unit{Symbol: "m/s^2", SI: "m/s^2"}
	radians      = Unit{Symbol: "rad", SI: "rad"}
	turnRate     = Unit{Symbol: "rad/s", SI: "rad/s"}
	rpm          = Unit{Symbol: "rpm", SI: "rad/s"}
	volts        = Unit{Symbol: "V", SI: "V"}
	amperes      = Unit{Symbol: "A", SI: "A"}
	celsius      = Unit{Symbol: "°C", SI: "K"}
)

// Format writes a number of this unit for people.
func (u Unit) Format(number float64) string {
	switch {
	case math.IsNaN(number):
		return "unknown"
	case u.IsFlag:
		return fmt.Sprint(number != 0)
	case u.Names != nil:
		return u.Names.Name(int(number))
	case number == math.Trunc(number) && math.Abs(number) < 1e15:
		return strings.TrimSpace(fmt.Sprintf("%d %s", int64(number), u.Symbol))
	}
	return strings.TrimSpace(fmt.Sprintf("%.5g %s", number, u.Symbol))
}

// Truth returns 1 for true and 0 for false.
func Truth(flag bool) float64 {
	if flag {
		return 1
	}
	return 0
}

// Get returns a value by its name in scenarios, such as "left.rpm".
func (r *Robot) Get(name string) (float64, error) {
	value, err := r.value(name)
	if err != nil {
		return 0, err
	}
	return value.Get(r), nil
}

// Set changes a physical state by its name in scenarios, such as "cell.soc".
func (r *Robot) Set(name string, number float64) error {
	return r.Apply(Input{At: Present, Kind: SetValue, Text: name, Number: number})
}

// SetTo returns the input that sets the value at the robot's present.
func (v *Value) SetTo(number float64) Input {
	return Input{At: Present, Kind: SetValue, Text: v.Name, Number: number, value: v}
}

func (r *Robot) set(in *Input) (err error) {
	value := in.value
	if value == nil || value.Name != in.Text { // a replay has only the Text
		value, err = r.value(in.Text)
	}
	switch {
	case err != nil:
		return err
	case !value.Settable:
		return fmt.Errorf("%s cannot be set, since %s", in.Text, cmp.Or(value.WhyFixed, "it follows from other things"))
	case !(value.Min <= in.Number && in.Number <= value.Max):
		return fmt.Errorf("%s goes from %s to %s", in.Text, value.Unit.Format(value.Min), value.Unit.Format(value.Max))
	}
	value.set(r, in.Number)
	return nil
}

func (r *Robot) value(name string) (*Value, error) {
	if r.values == nil {
		r.values = r.config.Values()
	}
	if i := slices.IndexFunc(r.values, func(v *Value) bool { return v.Name == name }); i >= 0 {
		return r.values[i], nil
	}
	names := make([]string, len(r.values))
	for i, value := range r.values {
		names[i] = value.Name
	}
	return nil, fmt.Errorf("there is no value %q; %s", name, suggest.Fix(name, names))
}
