package physics

// gauge measures the cell periodically, and holds its readings in between.
type gauge struct {
	spec                    *GaugeSpec
	voltageOffset, socError float64 // of this unit
	age                     float64 // s since the last measurement
	voltage, soc            float64 // true, at that measurement
}

func newGauge(spec *GaugeSpec, tolerance randomSource) gauge {
	return gauge{
		spec:          spec,
		voltageOffset: tolerance.within(spec.VoltageOffset),
		socError:      tolerance.within(spec.SoCError),
	}
}

func (g *gauge) step(cell *CellState, dt float64) {
	g.age += dt
	if g.age+dt/2 >= g.spec.Period {
		g.measure(cell)
	}
}

func (g *gauge) measure(cell *CellState) {
	g.age, g.voltage, g.soc = 0, cell.Voltage, cell.SoC
}

func (g *gauge) readVoltage() float64 {
	return quantise(max(g.voltage+g.voltageOffset, 0), g.spec.VoltageResolution)
}

// readSoC has its greatest error at half charge, where the voltage says least
// about the charge.
func (g *gauge) readSoC() float64 {
	estimate := g.soc + g.socError*4*g.soc*(1-g.soc)
	return clamp(quantise(estimate, g.spec.SoCResolution), 0, 1)
}
