package main

import (
	"fmt"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/physics"
)

const partsPath = "docs/parts.md"

// model is one column of a part's table.
type model struct {
	name   string
	origin physics.Origin
	params []physics.Param
}

func generateParts() []byte {
	var p page
	p.paragraph("# Parts")
	p.paragraph("Every figure that a [body's `sim` section](bodies.md#the-sim-section) can set. " +
		"`go run ./internal/dev/reference` writes this page from the code, so do not edit it.")
	p.paragraph("The first model of a kind is its default. A figure in **bold** is stated by the model's source, or is calculated from it or " +
		"fitted to it; the others are assumed. A sensor's role can change its [default mount](bodies.md#actuators-and-sensors). " +
		"[Physics](physics.md) describes the models.")

	spec := physics.DefaultSpec()
	p.part("Chassis", "Under `sim.chassis`.", model{name: "generic", params: spec.Chassis.Params()})
	for _, kind := range bodies.ActuatorKinds {
		var models []model
		for _, name := range physics.ActuatorModels(kind.Physics()) {
			part, _ := physics.ActuatorModel(kind.Physics(), name)
			models = append(models, model{name, part.Origin, part.Params()})
		}
		p.part("Actuator "+code(string(kind)), "Under `sim.parts.<id>`, which also takes `reversed: true`.", models...)
	}
	for _, kind := range sensors.Roles[physics.SensorKind]() {
		var models []model
		for _, name := range physics.SensorModels(kind) {
			part, _ := physics.SensorModel(kind, name)
			models = append(models, model{name, part.Origin, part.Params()})
		}
		if len(models[0].params) > 0 {
			p.part("Sensor "+code(string(kind)), "Under `sim.parts.<id>`.", models...)
		}
	}
	var cells []model
	for _, name := range physics.CellModels() {
		cell, _ := physics.CellModel(name)
		cells = append(cells, model{name, cell.Origin, cell.Params()})
	}
	p.part("Cell", "Under `sim.cell`.", cells...)
	p.part("Charger", "Under `sim.charger`, or `sim.parts.<id>` of a `charger_state` sensor.",
		model{spec.Charger.Model, spec.Charger.Origin, spec.Charger.Params()})
	p.part("Gauge", "Under `sim.gauge`, or `sim.parts.<id>` of a `battery` or `battery_soc` sensor.",
		model{spec.Gauge.Model, spec.Gauge.Origin, spec.Gauge.Params()})
	return p.text[1:]
}

// part writes the section of some models that have the same parameters.
func (p *page) part(title, place string, models ...model) {
	p.paragraph("## " + title)
	p.paragraph(place)
	headings := []string{"Figure", "Meaning", "Range"}
	for _, m := range models {
		headings = append(headings, code(m.name))
	}
	p.table(headings...)
	for i, param := range models[0].params {
		cells := []string{code(param.Name), param.Doc, figure(param.Min, param.Unit) + " to " + figure(param.Max, param.Unit)}
		for _, m := range models {
			text := figure(*m.params[i].Value, param.Unit)
			if slices.Contains(m.origin.Published, param.Name) {
				text = "**" + text + "**"
			}
			cells = append(cells, text)
		}
		p.row(cells...)
	}
	for _, m := range models {
		if m.origin.Source != "" {
			p.paragraph(fmt.Sprintf("Source of %s: %s", code(m.name), m.origin.Source))
		}
	}
}

func figure(value float64, unit string) string { return code(units.FormatShortest(value, unit)) }
