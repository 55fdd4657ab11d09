package physics

import "math"

// The voltage limit is that of the cell's protection circuit. The temperature
// limits keep the Arrhenius factor finite.
const (
	overvoltage = 4.5 // V
	coldestCell = 200 // K
	hottestCell = 425 // K
)

// CellState is the true state of the cell.
type CellState struct {
	Voltage     float64 // V, at the terminals
	Current     float64 // A, positive on discharge
	SoC         float64 // 0 to 1
	Temperature float64 // K
}

// cell is an open-circuit voltage behind a resistor and two RC pairs. Over one
// step it acts as an emf behind a resistance that includes what the step's own
// current does to the RC pairs and the charge, which makes it stable at any speed.
type cell struct {
	CellState
	spec                *CellSpec
	supply              float64 // the actuators' voltage: 0 while the cell is empty, unless a charger gives some
	polarisation        float64 // V, across the slow RC pair
	transient           float64 // V, across the fast one
	chargeIn, chargeOut float64 // C since the start
	heat                float64 // W, summed over the steps since the last refresh
	ambient             float64 // K
	capacity            float64 // C, after any loss
	wear                float64 // factor on the resistances

	// Fixed by the step and the battery speed.
	dt             float64
	socPerAmp      float64
	relaxation     float64 // share of the polarisation that fades in a step
	fastRelaxation float64 // the same for the transient
	thermalShare   float64 // the same for the temperature, in a refresh

	// Changed by refresh.
	series                float64
	charging, discharging response

	// The line of the OCV curve between two of its points.
	lowSoC, highSoC  float64
	intercept, slope float64
}

// response is the voltage that each RC pair gains in a step, per A.
type response struct {
	fast, slow float64
}

// load is a current that depends on the voltage: current + conductance × V.
type load struct {
	current, conductance float64
}

func (l load) at(voltage float64) float64 {
	return l.current + l.conductance*voltage
}

func newCell(spec *CellSpec, ambient float64) cell {
	return cell{
		CellState: CellState{Temperature: ambient},
		spec:      spec, ambient: ambient, capacity: spec.Capacity, wear: 1,
	}
}

// setStep sets the battery time that one step covers.
func (c *cell) setStep(dt float64) {
	c.dt = dt
	c.socPerAmp = dt / c.capacity
	c.relaxation = -math.Expm1(-dt / c.spec.PolarisationTime)
	c.fastRelaxation = -math.Expm1(-dt / c.spec.TransientTime)
	c.thermalShare = -math.Expm1(-dt * refreshSteps / c.spec.ThermalTime)
	c.updateResistances()
}

// rest leaves the cell relaxed at a state of charge.
func (c *cell) rest(soc float64) {
	c.SoC, c.Current, c.polarisation, c.transient = soc, 0, 0, 0
	c.findLine()
	c.updateResistances()
	c.Voltage = c.ocv()
	c.supply = c.Voltage
}

func (c *cell) ocv() float64 {
	return c.intercept + c.slope*c.SoC
}

func (c *cell) findLine() {
	points := c.spec.OCV
	for len(points) > 2 && c.SoC > points[1].SoC {
		points = points[1:]
	}
	low, high := points[0], points[1]
	c.lowSoC, c.highSoC = low.SoC, high.SoC
	c.slope = (high.Voltage - low.Voltage) / (high.SoC - low.SoC)
	c.intercept = low.Voltage - c.slope*low.SoC
}

// emf is the voltage at the end of this step if no current flows.
func (c *cell) emf() float64 {
	return c.ocv() - c.polarisation*(1-c.relaxation) - c.transient*(1-c.fastRelaxation)
}

// resistance is the voltage lost in this step per A.
func (c *cell) resistance(rc response) float64 {
	return c.series + rc.fast + rc.slow + c.slope*c.socPerAmp
}

// step feeds a load, or is charged by one that is negative.
func (c *cell) step(l load) {
	emf := c.emf()
	unloaded := l.at(emf)
	rc := c.discharging
	if unloaded < 0 {
		rc = c.charging
	}
	resistance := c.resistance(rc)
	current := unloaded / (1 + resistance*l.conductance)
	voltage := emf - current*resistance
	if voltage < 0 || voltage > overvoltage {
		voltage = clamp(voltage, 0, overvoltage)
		current = (emf - voltage) / resistance
	}
	c.supply = voltage

	soc := c.SoC - current*c.socPerAmp
	if soc < c.lowSoC || soc > c.highSoC {
		if soc < 0 {
			c.supply = 0
		}
		if soc < 0 || soc > 1 {
			soc = clamp(soc, 0, 1)
			current = (c.SoC - soc) / c.socPerAmp
			voltage = clamp(emf-current*resistance, 0, overvoltage)
		}
		c.SoC = soc
		c.findLine()
	}
	c.SoC, c.Current, c.Voltage = soc, current, voltage
	c.polarisation += current*rc.slow - c.polarisation*c.relaxation
	c.transient += current*rc.fast - c.transient*c.fastRelaxation
	c.heat += current * (current*c.series + c.polarisation + c.transient)
	if current > 0 {
		c.chargeOut += current * c.dt
	} else {
		c.chargeIn -= current * c.dt
	}
}

// refresh moves the temperature on by refreshSteps steps.
func (c *cell) refresh() {
	steady := c.ambient + c.spec.ThermalResistance*c.heat*(1.0/refreshSteps)
	c.Temperature = clamp(c.Temperature+(steady-c.Temperature)*c.thermalShare, coldestCell, hottestCell)
	c.heat = 0
	c.updateResistances()
}

func (c *cell) updateResistances() {
	spec := c.spec
	cold := math.Exp(spec.Activation * (1/c.Temperature - 1/roomTemperature))
	fast := spec.TransientResistance * cold * c.wear * c.fastRelaxation
	slow := spec.PolarisationResistance * cold * c.wear * c.relaxation
	c.series = spec.Resistance * cold * c.wear
	// Diffusion is slower in the cold, so the knee comes at a higher charge.
	c.discharging = response{fast * (1 + spec.KneeGain*math.Exp(-c.SoC/(spec.KneeWidth*cold))), slow}
	c.charging = response{fast, slow * (1 + spec.FullGain*math.Exp((c.SoC-1)/spec.KneeWidth))}
}

// ChargeIn returns all the charge that has entered the cell, in C. SetSoC adds nothing.
func (r *Robot) ChargeIn() float64 { return r.cell.chargeIn }

// ChargeOut returns all the charge that has left the cell, in C.
func (r *Robot) ChargeOut() float64 { return r.cell.chargeOut }

// Cell returns the true state of the cell.
func (r *Robot) Cell() CellState { return r.cell.CellState }

// SetSoC swaps the cell for a rested one at a state of charge, clamped to 0..1.
// The gauge follows at once. NaN is ignored.
func (r *Robot) SetSoC(soc float64) {
	if !math.IsNaN(soc) {
		r.cell.rest(clamp(soc, 0, 1))
		r.gauge.measure(&r.cell.CellState)
	}
}

// SetBatterySpeed makes the cell's charge and heat, and the charger's timers,
// run x times as fast as motion. x is clamped to between a millionth and a
// million, and NaN is ignored.
func (r *Robot) SetBatterySpeed(x float64) {
	if !math.IsNaN(x) {
		r.cell.setStep(r.dt * clamp(x, 1e-6, 1e6))
	}
}

// Ambient returns the temperature of the air, in K.
func (r *Robot) Ambient() float64 { return r.cell.ambient }

// SetAmbient changes the temperature of the air, which the cell then follows.
// It is clamped to between 200 and 425 K, and NaN is ignored.
func (r *Robot) SetAmbient(kelvin float64) {
	if !math.IsNaN(kelvin) {
		r.cell.ambient = clamp(kelvin, coldestCell, hottestCell)
	}
}

// SetCellTemperature changes the cell's temperature at once, within the limits
// of SetAmbient.
func (r *Robot) SetCellTemperature(kelvin float64) {
	if !math.IsNaN(kelvin) {
		r.cell.Temperature = clamp(kelvin, coldestCell, hottestCell)
		r.cell.updateResistances()
	}
}
