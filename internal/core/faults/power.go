package faults

import "github.com/isaac-tools/isaac-sim/physics"

// powerKinds are the faults of the cell and its charger.
var powerKinds = []*Kind{kindOf[load](), kindOf[ageing](), kindOf[temperature](), kindOf[chargerFault]()}

// PowerState is what faults hold in the power system.
type PowerState struct {
	physics.PowerFault
	Ambient float64 // K
}

type load struct{ current float64 } // A

func (f *load) define() Kind {
	return Kind{Name: "load", On: Cell, Doc: "An extra current is drawn.", Params: []Param{
		{Name: "current", field: &f.current, Unit: "A", Max: 100, Default: Required, Doc: "the current"},
	}}
}

func (f *load) changePower(p *PowerState) { p.Load += f.current }

type ageing struct{ capacity, resistance float64 }

func (f *ageing) define() Kind {
	return Kind{Name: "ageing", On: Cell, Doc: "The cell is worn.", Params: []Param{
		{Name: "capacity", field: &f.capacity, Unit: "%", Min: 0.01, Max: 1, Default: "70%", Doc: "as a share of the new cell's"},
		{Name: "resistance", field: &f.resistance, Unit: "%", Min: 1, Max: 100, Default: "200%", Doc: "likewise"},
	}}
}

func (f *ageing) changePower(p *PowerState) {
	p.CapacityLoss = bothLosses(p.CapacityLoss, 1-f.capacity)
	p.ResistanceGain = (1+p.ResistanceGain)*f.resistance - 1
}

type temperature struct{ to float64 } // K

func (f *temperature) define() Kind {
	return Kind{Name: "temperature", On: Cell, Doc: "The cell and the air around it jump to a temperature. Afterwards the air returns at once, and the cell slowly.", Params: []Param{
		{Name: "to", field: &f.to, Unit: "K", Min: 233.15, Max: 358.15, Default: Required, Doc: "the temperature"},
	}}
}

func (f *temperature) Begin(r Robot, _ Target)   { r.SetCellTemperature(f.to) }
func (f *temperature) changePower(p *PowerState) { p.Ambient = f.to }

type chargerFault struct{}

func (*chargerFault) define() Kind {
	return Kind{Name: "charger_fault", On: Cell, Doc: "The charger stops, and sets its fault bit."}
}

func (*chargerFault) changePower(p *PowerState) { p.Charger = true }
