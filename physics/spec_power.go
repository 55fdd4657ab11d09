package physics

// The temperatures that a spec may name, in K.
const (
	coldestSetting = 233
	hottestSetting = 359
)

// CellSpec is one lithium-ion cell, and the conditions that it starts in.
type CellSpec struct {
	Model  string
	Origin Origin
	OCV    []OCVPoint // rising, from a SoC of 0 to 1

	Capacity    float64
	SoC         float64
	IdleCurrent float64
	Ambient     float64

	Resistance             float64
	TransientResistance    float64
	TransientTime          float64
	PolarisationResistance float64
	PolarisationTime       float64
	KneeGain               float64
	FullGain               float64
	KneeWidth              float64
	Activation             float64
	ThermalResistance      float64
	ThermalTime            float64
}

// OCVPoint is a cell's open-circuit voltage at one state of charge.
type OCVPoint struct {
	SoC, Voltage float64
}

// Params lists the cell's adjustable figures.
func (s *CellSpec) Params() []Param {
	return []Param{
		{"capacity", "C", 0.001 * ampereHour, 1000 * ampereHour, &s.Capacity, "charge from full to empty"},
		{"soc", "%", 0, 1, &s.SoC, "state of charge at the start"},
		{"idle_current", "A", 0, 20, &s.IdleCurrent, "current of all but the actuators"},
		{"ambient", "K", coldestSetting, hottestSetting, &s.Ambient, "temperature of the air, and of the cell at the start"},
		{"resistance", "ohm", 1e-3, 10, &s.Resistance, "series resistance at 25 °C"},
		{"transient_resistance", "ohm", 0, 10, &s.TransientResistance, "resistance of the fast RC pair at 25 °C"},
		{"transient_time", "s", 0.1, 1e4, &s.TransientTime, "time constant of the fast RC pair"},
		{"polarisation_resistance", "ohm", 0, 10, &s.PolarisationResistance, "resistance of the slow RC pair at 25 °C"},
		{"polarisation_time", "s", 0.1, 1e4, &s.PolarisationTime, "time constant of the slow RC pair"},
		{"knee_gain", "", 0, 200, &s.KneeGain, "further transient of an empty cell, as a multiple"},
		{"full_gain", "", 0, 50, &s.FullGain, "further polarisation of a full cell on charge, as a multiple"},
		{"knee_width", "%", 0.01, 1, &s.KneeWidth, "charge over which both gains fade by a factor of e"},
		{"activation", "", 0, 8000, &s.Activation, "Arrhenius constant of the resistances, in kelvin"},
		{"thermal_resistance", "", 0, 500, &s.ThermalResistance, "steady warming, in kelvin per watt"},
		{"thermal_time", "s", 1, 1e5, &s.ThermalTime, "time constant of the cell's temperature"},
	}
}

// ChargerSpec is a CC-CV charger that feeds the load before the cell.
type ChargerSpec struct {
	Model  string
	Origin Origin

	InputLimit       float64
	SystemVoltage    float64
	Current          float64
	Voltage          float64
	PrechargeVoltage float64
	Precharge        float64
	Termination      float64
	RechargeDrop     float64
	PrechargeTimeout float64
	ChargeTimeout    float64
	ColdLimit        float64
	HotLimit         float64
	Hysteresis       float64
}

// Params lists the charger's adjustable figures.
func (s *ChargerSpec) Params() []Param {
	return []Param{
		{"input_limit", "A", 0.01, 20, &s.InputLimit, "current that the load and the cell share"},
		{"system_voltage", "V", 3, 6, &s.SystemVoltage, "what the boards get on external power"},
		{"current", "A", 0.001, 20, &s.Current, "constant charging current"},
		{"voltage", "V", 3.5, 4.2, &s.Voltage, "constant charging voltage"},
		{"precharge_voltage", "V", 2, 3.5, &s.PrechargeVoltage, "voltage below which the cell is precharged"},
		{"precharge", "%", 0.01, 1, &s.Precharge, "share of the current used to precharge"},
		{"termination", "%", 0.001, 1, &s.Termination, "share of the current at which the charge ends"},
		{"recharge_drop", "V", 0.01, 1, &s.RechargeDrop, "fall below the charging voltage that starts a new charge"},
		{"precharge_timeout", "s", 1, 1e6, &s.PrechargeTimeout, "longest precharge before a fault"},
		{"charge_timeout", "s", 1, 1e6, &s.ChargeTimeout, "longest charge before a fault"},
		{"cold_limit", "K", coldestSetting, hottestSetting, &s.ColdLimit, "cell temperature below which charging pauses"},
		{"hot_limit", "K", coldestSetting, hottestSetting, &s.HotLimit, "cell temperature above which charging pauses"},
		{"hysteresis", "", 0, 20, &s.Hysteresis, "kelvin inside those limits at which charging resumes"},
	}
}

// GaugeSpec is the fuel gauge behind the BatteryVoltage and BatterySoC sensors.
type GaugeSpec struct {
	Model  string
	Origin Origin

	Period            float64
	VoltageOffset     float64
	VoltageResolution float64
	SoCError          float64
	SoCResolution     float64
}

// Params lists the gauge's adjustable figures.
func (s *GaugeSpec) Params() []Param {
	return []Param{
		{"period", "s", 0.001, 3600, &s.Period, "time between measurements"},
		{"voltage_offset", "V", 0, 0.5, &s.VoltageOffset, "greatest offset of one unit"},
		{"voltage_resolution", "V", 1e-6, 0.5, &s.VoltageResolution, "step between voltage readings"},
		{"soc_error", "%", 0, 0.25, &s.SoCError, "greatest error of one unit, at half charge"},
		{"soc_resolution", "%", 1e-6, 0.25, &s.SoCResolution, "step between charge readings"},
	}
}
