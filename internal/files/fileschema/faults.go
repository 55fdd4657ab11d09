package fileschema

import (
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
)

// fault returns the schema of a fault: the settings of its kind, plus the keys in more.
func fault(d definitions, name string, more keys) *schema {
	return d.define(name, func() *schema {
		kinds := choice(faults.KindNames()...)
		for _, kind := range faults.Kinds {
			kinds.AnyOf = append(kinds.AnyOf, enum([]string{kind.Name}).doc(kind.Doc))
		}
		common := more.with(keys{
			"on":       suggested(slices.Concat(bodies.LinkNames, []string{"host", "primary", "cell"})...).doc("A link, a bus, a board, a part, or `cell`."),
			"do":       kinds.doc("The kind of fault."),
			"name":     text().doc("What `clear` can call it."),
			"robots":   robots(),
			"optional": boolean().doc("It need not fire."),
		})
		s := openMap(common, "on", "do")
		for _, kind := range faults.Kinds {
			s.AllOf = append(s.AllOf, when("do", kind.Name, faultOfKind(d, kind, slices.Collect(maps.Keys(common)))))
		}
		return s
	})
}

func faultOfKind(d definitions, kind *faults.Kind, commonKeys []string) *schema {
	s := closedMap(anyValues(commonKeys...)).doc(kind.Doc)
	for _, param := range kind.Params {
		s.Properties[param.Name] = setting(d, param)
		if param.Default == faults.Required {
			s.Required = append(s.Required, param.Name)
		}
	}
	if kind.PerFrame {
		for _, param := range faults.FilterParams {
			s.Properties[param.Name] = d.define("filter_"+param.Name, func() *schema { return setting(d, param) })
		}
	}
	if !kind.Instant {
		s.Properties["for"] = d.duration().doc("How long it lasts.")
	}
	return s
}

func setting(d definitions, param faults.Param) *schema {
	var s *schema
	switch param.Unit {
	case faults.Whole:
		s = integer(param.Min, param.Max)
	case faults.Choice:
		s = oneOrList(messageType(d))
		if param.Choices != nil {
			s = choice(param.Choices...)
		}
	case faults.Frame:
		s = frame(d, "injected_frame", framespec.TemplateKeys...)
	case faults.Bytes:
		s = anything()
	case faults.Reading, faults.Change: // the unit is the sensor's
		s = ofType("string", "number")
	default:
		s = d.quantity(param.Unit)
	}
	if param.Default != "" && param.Default != faults.Required {
		return s.doc(param.Doc + " (by default " + param.Default + ")")
	}
	return s.doc(param.Doc)
}
