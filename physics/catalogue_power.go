package physics

// The conditions that every catalogue cell starts in.
const (
	defaultSoC         = 0.8
	defaultIdleCurrent = 0.09
	roomTemperature    = zeroCelsius + 25
)

// cellModels lists the default first. The figures come from internal/dev/validate's
// fit, with the top of each OCV curve fixed at 4.2 V so that a charge ends at full.
var cellModels = []CellSpec{
	{
		// The runs record no temperature: the thermal figures are the 18650's, and
		// the rest were fitted with them in place. The empty voltage is our guess.
		Model: "lipo-pouch",
		Origin: Origin{
			Source: "Enertech 2.28 Ah pouch cell, measured by Ai, Kraft, Sturm, Jossen and Wu, https://doi.org/10.1149/2.0122001JES",
			Published: []string{
				"capacity", "resistance", "transient_resistance", "transient_time", "polarisation_resistance", "polarisation_time",
				"knee_gain", "knee_width",
			},
		},
		OCV: []OCVPoint{
			{0, 2.900}, {0.004, 3.182}, {0.02, 3.396}, {0.06, 3.621}, {0.12, 3.705}, {0.3, 3.759},
			{0.5, 3.806}, {0.6, 3.849}, {0.8, 3.993}, {0.97, 4.142}, {1, 4.200},
		},
		Capacity: 2.336 * ampereHour, SoC: defaultSoC, IdleCurrent: defaultIdleCurrent, Ambient: roomTemperature,
		Resistance: 0.0212, TransientResistance: 0.0187, TransientTime: 2.4,
		PolarisationResistance: 0.0227, PolarisationTime: 187, KneeGain: 5.31, KneeWidth: 0.299,
		Activation: 2570, ThermalResistance: 7.9, ThermalTime: 929,
	},
	{
		Model: "ncr18650pf",
		Origin: Origin{
			Source: "Panasonic NCR18650PF, measured by Phillip Kollmeyer, https://doi.org/10.17632/wykht8y7tg.1",
			Published: []string{
				"capacity", "resistance", "transient_resistance", "transient_time", "polarisation_resistance", "polarisation_time",
				"knee_gain", "full_gain", "knee_width", "activation", "thermal_resistance", "thermal_time",
			},
		},
		OCV: []OCVPoint{
			{0, 2.860}, {0.05, 3.238}, {0.1, 3.343}, {0.25, 3.514}, {0.4, 3.604}, {0.5, 3.668}, {0.65, 3.816},
			{0.8, 3.946}, {0.95, 4.103}, {1, 4.200},
		},
		Capacity: 2.9 * ampereHour, SoC: defaultSoC, IdleCurrent: defaultIdleCurrent, Ambient: roomTemperature,
		Resistance: 0.028, TransientResistance: 0.00727, TransientTime: 3.59,
		PolarisationResistance: 0.0339, PolarisationTime: 106, KneeGain: 78, FullGain: 4.82, KneeWidth: 0.0497,
		Activation: 2570, ThermalResistance: 7.9, ThermalTime: 929,
	},
}

// Resistors set the real part's two currents, so those are our choice.
var bq24074 = ChargerSpec{
	Model: "bq24074",
	Origin: Origin{
		Source: "TI BQ24074, https://www.ti.com/lit/ds/symlink/bq24074.pdf",
		Published: []string{
			"system_voltage", "voltage", "precharge_voltage", "precharge", "termination", "recharge_drop",
			"precharge_timeout", "charge_timeout", "cold_limit", "hot_limit", "hysteresis",
		},
	},
	InputLimit: 1.5, SystemVoltage: 4.4,
	Current: 1, Voltage: 4.2, PrechargeVoltage: 3, Precharge: 0.1, Termination: 0.1, RechargeDrop: 0.1,
	PrechargeTimeout: 30 * 60, ChargeTimeout: 5 * 3600, ColdLimit: zeroCelsius, HotLimit: zeroCelsius + 50, Hysteresis: 3,
}

// Its voltage register counts in 78.125 µV, but its converter resolves only 1.25 mV.
var max17048 = GaugeSpec{
	Model: "max17048",
	Origin: Origin{
		Source:    "MAX17048, https://www.analog.com/media/en/technical-documentation/data-sheets/MAX17048-MAX17049.pdf",
		Published: []string{"period", "voltage_offset", "voltage_resolution", "soc_resolution"},
	},
	Period: 0.25, VoltageOffset: 0.0075, VoltageResolution: 1.25e-3, SoCError: 0.03, SoCResolution: 0.01 / 256,
}
