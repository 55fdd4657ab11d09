package bodies

import (
	"slices"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// canonicalSpelling returns a copy of a map, or a list of maps, in which the values
// of known keys are spelt one way, so that their spelling cannot change the hash.
func canonicalSpelling(node *yamlfile.Node, known shape) *yamlfile.Node {
	plain := *node
	plain.Items, plain.Fields = slices.Clone(node.Items), slices.Clone(node.Fields)
	for i, item := range plain.Items {
		plain.Items[i] = canonicalSpelling(item, known)
	}
	for i, field := range plain.Fields {
		inner, isOurs := known[anyID]
		if !isOurs {
			inner, isOurs = known[field.Key.Text]
		}
		if inner != nil {
			plain.Fields[i].Value = canonicalSpelling(field.Value, inner)
		} else if isOurs {
			plain.Fields[i].Value = canonicalValue(field.Key.Text, field.Value)
		}
	}
	return &plain
}

func canonicalValue(key string, value *yamlfile.Node) *yamlfile.Node {
	plain := *value
	plain.Items = slices.Clone(value.Items)
	for i, item := range plain.Items {
		plain.Items[i] = canonicalValue(key, item)
	}
	if !value.Present() || value.Text == "" {
		return &plain
	}
	switch key {
	case "name", "id", "board", "peer":
		plain.Kind = yamlfile.String
	case "transport":
		plain.Text = canonicalName(value.Text, Transports)
	case "roles":
		plain.Text = canonicalName(value.Text, BoardRoles)
	case "kind":
		plain.Text = canonicalName(value.Text, ActuatorKinds)
	case "type":
		plain.Text = canonicalName(value.Text, []string{"uart"})
	case "role":
		plain.Text = canonicalName(underscores.Replace(strings.ToLower(value.Text)), SensorClasses)
	case "encoder", "reverse":
		if truth, ok := value.AsBool(); ok {
			plain.Kind, plain.Text = yamlfile.Bool, strconv.FormatBool(truth)
		}
	default: // the rest are numbers, of which only rate_hz can have a unit
		if hertz, err := units.Parse(value.Text, "Hz"); err == nil {
			plain.Text = strconv.FormatFloat(hertz, 'g', 15, 64)
		}
		plain.Kind = yamlfile.Number
	}
	return &plain
}

var underscores = strings.NewReplacer("-", "_", " ", "_")

func canonicalName[S ~string](text string, known []S) string {
	if name, ok := suggest.Match(text, known); ok {
		return string(name)
	}
	return text
}
