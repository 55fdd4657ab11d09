package contract

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// Fields describe a JSON payload: what a virtual helper sends, and what a host demands.
type Fields []field

type field struct {
	name  string
	value any
	rule  rule
}

// rule checks a decoded JSON value, which is nil if absent. The zero rule takes anything.
type rule struct {
	wants   string
	accepts func(got any) bool
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // these are all JSON values
	return string(text)
}

var (
	anyText = rule{"a string that is not empty", func(got any) bool {
		text, _ := got.(string)
		return text != ""
	}}
	anyBool  = rule{"true or false", func(got any) bool { return got == true || got == false }}
	anyCount = atLeast(0)
	anyTexts = rule{"a list of strings", func(got any) bool {
		list, ok := got.([]any)
		return ok && !slices.ContainsFunc(list, func(item any) bool { return !anyText.accepts(item) })
	}}
)

func atLeast(low int) rule {
	return rule{fmt.Sprintf("a whole number, %d or more", low), func(got any) bool {
		number, ok := got.(float64)
		return ok && number == math.Trunc(number) && number >= float64(low)
	}}
}

func including(names []string) rule {
	return rule{"a list with " + strings.Join(names, ", "), func(got any) bool {
		list, _ := got.([]any)
		return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(list, any(name)) })
	}}
}

func (r rule) orAbsent() rule {
	return rule{r.wants, func(got any) bool { return got == nil || r.accepts(got) }}
}

// checked adds a field that the host checks by a rule.
func (f *Fields) checked(r rule, name string, value any) { *f = append(*f, field{name, value, r}) }

// unchecked adds a field that the host does not look at.
func (f *Fields) unchecked(name string, value any) { f.checked(rule{}, name, value) }

// exact adds a field that must have exactly this value.
func (f *Fields) exact(name string, value any) {
	want := asJSON(value)
	f.checked(rule{want, func(got any) bool { return asJSON(got) == want }}, name, value)
}

// exactIf calls exact if a condition holds, and otherwise checked with the other rule.
func (f *Fields) exactIf(demanded bool, otherwise rule, name string, value any) {
	if demanded {
		f.exact(name, value)
	} else {
		f.checked(otherwise, name, value)
	}
}

// exactBools calls exact for several boolean fields that share a value.
func (f *Fields) exactBools(value bool, names ...string) {
	for _, name := range names {
		f.exact(name, value)
	}
}

// Message returns the payload of a healthy helper.
func (f Fields) Message() cpv1.Message {
	message := cpv1.Message{}
	for _, field := range f {
		message[field.name] = field.value
	}
	return message
}

// Check names every field of a decoded payload that a host would refuse.
func (f Fields) Check(message cpv1.Message) error {
	var problems []string
	for _, field := range f {
		if got, present := message[field.name]; field.rule.accepts != nil && !field.rule.accepts(got) {
			shown := "missing"
			if present {
				shown = asJSON(got)
			}
			problems = append(problems, fmt.Sprintf("%s is %.60s, and must be %s", field.name, shown, field.rule.wants))
		}
	}
	if problems != nil {
		return fmt.Errorf("invalid %s: %s", message.Text("type"), strings.Join(problems, "; "))
	}
	return nil
}
