package faults

import "github.com/isaac-tools/isaac-sim/physics"

// PowerState is what faults hold in the power system.
type PowerState struct {
	physics.PowerFault
	Ambient float64 // K
}

// powerKinds are the faults of the cell and its charger.
var powerKinds = []*Kind{
	{Name: "load", On: Cell, Doc: "An extra current is drawn.", define: func(e *Effect) {
		current := param[float64](e, Param{Name: "current", Unit: "A", Max: 100, Default: Required, Doc: "the current"})
		e.changePower = func(p *PowerState) { p.Load += *current }
	}},
	{Name: "ageing", On: Cell, Doc: "The cell is worn.", define: func(e *Effect) {
		capacity := param[float64](e, Param{Name: "capacity", Unit: "%", Min: 0.01, Max: 1, Default: "70%", Doc: "as a share of the new cell's"})
		resistance := param[float64](e, Param{Name: "resistance", Unit: "%", Min: 1, Max: 100, Default: "200%", Doc: "likewise"})
		e.changePower = func(p *PowerState) {
			p.CapacityLoss = bothLosses(p.CapacityLoss, 1-*capacity)
			p.ResistanceGain = (1+p.ResistanceGain)*(*resistance) - 1
		}
	}},
	{
		Name: "temperature", On: Cell,
		Doc: "The cell and the air around it jump to a temperature. Afterwards the air returns at once, and the cell slowly.",
		define: func(e *Effect) {
			to := param[float64](e, Param{Name: "to", Unit: "K", Min: 233.15, Max: 358.15, Default: Required, Doc: "the temperature"})
			e.Begin = func(r Robot, _ Target) { r.SetCellTemperature(*to) }
			e.changePower = func(p *PowerState) { p.Ambient = *to }
		},
	},
	{Name: "charger_fault", On: Cell, Doc: "The charger stops, and sets its fault bit.", define: func(e *Effect) {
		e.changePower = func(p *PowerState) { p.Charger = true }
	}},
}
