package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/formula"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

func (p *page) steps() {
	p.paragraph("## Steps")
	p.paragraph("Any step can also have a `name` and `robots`.")
	p.table("Step", "Example", "What it does")
	for _, step := range scenario.StepKinds() {
		p.row(code(step.Key), code(step.Example), step.Doc)
	}
}

func (p *page) faults() {
	p.paragraph("## Faults")
	p.paragraph("Every fault has `on` and `do`, and can have `name`, `robots`, `optional` and, unless it happens once, `for`.")
	p.table("Fault", "On", "What happens", "Settings")
	for _, kind := range faults.Kinds {
		var settings []string
		for _, param := range kind.Params {
			settings = append(settings, fmt.Sprintf("%s (%s): %s", code(param.Name), accepted(param), param.Doc))
		}
		switch {
		case kind.PerFrame:
			settings = append(settings, "[filters](#filters)")
		case kind.Instant:
			settings = append(settings, "no `for`")
		case kind.Lasts > 0:
			settings = append(settings, fmt.Sprintf("`for` is %v by default", kind.Lasts))
		}
		p.row(code(kind.Name), kind.On.String(), kind.Doc, strings.Join(settings, "<br>"))
	}
	p.paragraph("### Filters")
	p.table("Key", "Takes", "Meaning")
	for _, param := range faults.FilterParams {
		p.row(code(param.Name), accepted(param), param.Doc)
	}
}

// accepted says what a setting takes, and its default.
func accepted(param faults.Param) string {
	var takes string
	switch param.Unit {
	case faults.Choice, faults.Bytes, faults.Frame:
		takes = param.Unit
		if param.Choices != nil {
			takes = code(param.Choices...)
		}
	case faults.Reading, faults.Change:
		takes = "in the sensor's unit"
	case faults.Whole:
		takes = fmt.Sprintf("%.0f to %.0f", param.Min, param.Max)
	case "s":
		takes = "a time"
	default:
		takes = units.FormatShortest(param.Min, param.Unit) + " to " + units.FormatShortest(param.Max, param.Unit)
	}
	switch param.Default {
	case "":
		return takes
	case faults.Required:
		return takes + "; required"
	}
	return takes + "; default " + code(param.Default)
}

// valueRow is the values that share a form.
type valueRow struct{ form, unit, doc string }

type valueRows []valueRow

// add leaves the unit out of a form whose values differ in it.
func (rows *valueRows) add(form string, unit sim.Unit, doc string) {
	row := valueRow{form, unitText(unit), doc}
	if at := slices.IndexFunc(*rows, func(other valueRow) bool { return other.form == form }); at < 0 {
		*rows = append(*rows, row)
	} else if (*rows)[at].unit != row.unit {
		(*rows)[at].unit = ""
	}
}

func unitText(unit sim.Unit) string {
	switch {
	case unit.IsFlag:
		return "true or false"
	case unit.Names != nil:
		return code(unit.Names.Names()...)
	case unit == sim.Fraction:
		return "0 to 1, or %"
	}
	return unit.Symbol
}

// values takes its forms from the built-in bodies, which have every kind of part.
func (p *page) values() error {
	var truth, seen valueRows
	withDock := physics.NewWorld(physics.Layout{Dock: physics.Dock{Reach: 1}})
	for _, name := range bodies.BuiltInNames() {
		body, err := bodies.Load(nil, name, bodies.Options{})
		if err != nil {
			return err
		}
		config := sim.Config{Body: body, World: withDock, Profile: protocol.DefaultProfile(), Links: []sim.Link{sim.DefaultLink(body)}}
		if body.Boards[0].Has(bodies.BLE) {
			config.Links = append(config.Links, sim.BLE)
		}
		for _, value := range config.Values() {
			truth.add(value.Form, value.Unit, value.Doc+map[bool]string{true: " **Settable.**"}[value.Settable])
		}
		for _, value := range scenario.HostValues(config) {
			seen.add(value.Form, value.Unit, value.Doc)
		}
	}
	p.paragraph("## Values")
	p.paragraph("A word in capitals stands for an id from the body, and `LINK` for `usb`, `mqtt`, `ble` or a bus. " +
		"Without its first part, a value of a board is the primary's, and one of a link holds if it does on any host link.")
	p.valueTable(truth)
	p.paragraph("### What the host has seen")
	p.paragraph("These come from the frames that got past any faults, and are unknown until the first has.")
	p.valueTable(seen)
	p.paragraph("### Functions")
	p.paragraph(code(formula.Functions()...))
	return nil
}

func (p *page) valueTable(rows valueRows) {
	p.table("Value", "Unit", "Meaning")
	for _, row := range rows {
		p.row(code(row.form), row.unit, row.doc)
	}
}

func (p *page) metrics() {
	p.paragraph("## Thresholds")
	p.paragraph("A threshold can read these figures, the sum over the fleet of each counter, and statistics of any timing or, in a scenario, any value. " +
		"The counters are " + code(namesOf(metrics.Counters[:metrics.RobotCounters])...) + ", and the last of this table.")
	p.table("Figure", "Meaning")
	for _, figure := range metrics.Figures {
		p.row(code(figure.Name), figure.Doc)
	}
	for _, counter := range metrics.Counters[metrics.RobotCounters:] {
		p.row(code(counter.Name), counter.Doc)
	}
	p.table("Timing", "Meaning")
	for _, timing := range metrics.Timings {
		p.row(code(timing.Name), timing.Doc)
	}
}

func namesOf(definitions []metrics.Definition) (names []string) {
	for _, definition := range definitions {
		names = append(names, definition.Name)
	}
	return names
}

var fieldClasses = map[protocol.Class]string{
	protocol.ClassBytes: "bytes", protocol.ClassText: "text", protocol.ClassCBOR: "a map, or bytes",
	protocol.ClassPCM: "samples, or their number", protocol.ClassEntries: "by actuator", protocol.ClassReadings: "by sensor",
}

func (p *page) messages() {
	p.paragraph("## Messages")
	p.paragraph("A field is a number unless it says otherwise. Names of codes are those of the default [wire profile](wire-profile.md).")
	p.table("Type", "Travels", "Fields")
	for i, name := range protocol.TypeNames() {
		t := protocol.Type(i)
		var direction protocol.Direction
		for _, way := range []protocol.Direction{protocol.ToHost, protocol.ToBoard} {
			if t.Travels(way) {
				direction |= way
			}
		}
		var fields []string
		for _, field := range t.Fields() {
			fields = append(fields, fieldText(field))
		}
		p.row(code(name), direction.String(), cmp.Or(strings.Join(fields, ", "), "none"))
	}
}

func fieldText(field *protocol.Field) string {
	takes := fieldClasses[field.Class]
	switch {
	case field.Table != nil:
		takes = strings.Join(field.Table(protocol.DefaultProfile()).Names(), ", ")
	case field.Size > 0:
		takes = fmt.Sprint(field.Size, " bytes")
	case takes == "":
		return code(field.Name)
	}
	return fmt.Sprintf("%s (%s)", code(field.Name), takes)
}
