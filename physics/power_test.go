package physics

import (
	"math"
	"slices"
	"testing"
)

func bareCell(model string, soc float64) *Spec {
	spec := DefaultSpec()
	spec.Cell, _ = CellModel(model)
	spec.Cell.SoC = soc
	return &spec
}

// runUntil steps until done, and returns the battery time taken.
func runUntil(t *testing.T, r *Robot, done func() bool) (seconds float64) {
	t.Helper()
	for range 1_000_000 {
		if done() {
			return seconds
		}
		r.Step()
		seconds += r.cell.dt
	}
	t.Fatalf("never got there: %+v, %+v", r.Cell(), r.Charger())
	return 0
}

func TestMotorsSagTheCellAndSagSlowsThem(t *testing.T) {
	var speeds [2]float64
	for i, resistance := range []float64{0.04, 2} {
		spec := idealIsaac()
		spec.Cell.Resistance = resistance
		r := inOpen(spec)
		rested := r.Cell().Voltage
		drive(r, 1, 1)
		run(r, 3)
		cell := r.Cell()
		parts := r.Actuator(leftMotor).Current + r.Actuator(rightMotor).Current + r.Actuator(neck).Current
		nearShare(t, "cell current", cell.Current, defaultIdleCurrent+parts, 0.001)
		near(t, "sag", rested-cell.Voltage, cell.Current*resistance, 0.015)
		speeds[i] = r.Speed()
	}
	if speeds[1] > 0.8*speeds[0] {
		t.Errorf("speeds on a strong and a weak cell: %v", speeds)
	}
}

func TestAStallOnAWeakCellCollapsesTheSupply(t *testing.T) {
	spec := idealIsaac()
	spec.Cell, _ = CellModel("ncr18650pf")
	spec.Cell.SoC = 0.02
	near(t, "supply while driving", faulty(spec, 1, ActuatorFault{}).SupplyVoltage(), 2.9, 0.1)
	near(t, "supply while stalled", faulty(spec, 1, ActuatorFault{Stalled: true}).SupplyVoltage(), 2.6, 0.15)
}

func TestChargeIsConserved(t *testing.T) {
	spec := isaacSpec()
	spec.Cell.SoC = 0.1
	r := inRoom(spec)
	r.SetBatterySpeed(100)
	var drawn, lowest, highest float64 = 0, 1, 0
	for i := range 40_000 {
		drive(r, 1, float64(i/70%3-1))
		r.SetPlugged(i > 5000)
		r.Step()
		drawn += r.Cell().Current * r.dt * 100
		lowest, highest = min(lowest, r.Cell().SoC), max(highest, r.Cell().SoC)
	}
	if lowest != 0 || highest < 0.9 {
		t.Errorf("the run only spanned %v to %v", lowest, highest)
	}
	near(t, "charge drawn", drawn, (0.1-r.Cell().SoC)*spec.Cell.Capacity, 1e-6)
	near(t, "charge out less charge in", r.ChargeOut()-r.ChargeIn(), drawn, 1e-6)
	if r.ChargeOut() < 0.1*spec.Cell.Capacity {
		t.Errorf("only %v C went out", r.ChargeOut())
	}
}

func TestAnEmptyCellStopsTheMotors(t *testing.T) {
	r := inOpen(idealIsaac())
	drive(r, 1, 1)
	run(r, 1)
	r.SetSoC(0)
	run(r, 10)
	near(t, "speed", r.Speed(), 0, 0)
	near(t, "current", r.Cell().Current, 0, 0)
}

func TestALoadWarmsTheCellAndColdDeepensTheSag(t *testing.T) {
	spec := bareCell("ncr18650pf", 0.5)
	spec.Cell.IdleCurrent, spec.Cell.Capacity = 2, 1000*ampereHour
	r := inOpen(spec)
	r.SetBatterySpeed(100)
	run(r, 60)
	near(t, "warming", r.Cell().Temperature-roomTemperature, 7.9*2*(r.cell.ocv()-r.Cell().Voltage), 0.02)

	spec.Cell.Ambient = zeroCelsius
	r = inOpen(spec)
	rested := r.Cell().Voltage
	r.Step()
	nearShare(t, "sag at 0 °C", rested-r.Cell().Voltage, 2*0.028*2.201, 0.01)
}

func TestChargerGoesThroughItsPhases(t *testing.T) {
	for _, speed := range []float64{10, 1000} {
		r := inOpen(bareCell("", 0))
		r.SetBatterySpeed(speed)
		r.SetPlugged(true)
		r.Step()
		near(t, "precharge current", r.Cell().Current, -0.1, 1e-9)
		if got := r.Charger(); got != (ChargerStatus{ExternalPower: true, Charging: true}) {
			t.Errorf("status while charging: %+v", got)
		}

		runUntil(t, r, func() bool { return r.Cell().Voltage >= 3 })
		r.Step()
		near(t, "constant current", r.Cell().Current, -1, 1e-9)

		runUntil(t, r, func() bool { return r.Cell().Current > -0.5 })
		near(t, "constant voltage", r.Cell().Voltage, 4.2, 1e-9)

		runUntil(t, r, func() bool { return r.Charger().Charged })
		near(t, "current at termination", r.Cell().Current, -0.1, 0.01)
		run(r, 10)
		near(t, "current when charged", r.Cell().Current, 0, 0)
		near(t, "charge", r.Cell().SoC, 1, 0.01)

		r.SetSoC(0.95)
		r.Step()
		if !r.Charger().Charged {
			t.Error("recharged above 4.1 V")
		}
		r.SetSoC(0.85)
		r.Step()
		if !r.Charger().Charging {
			t.Error("did not recharge below 4.1 V")
		}
	}
}

func TestTheLoadComesFirstAndSlowsTheTimer(t *testing.T) {
	for _, tc := range []struct{ load, cellCurrent, faultAfter float64 }{{0.2, -1, 100}, {1.25, -0.25, 400}} {
		spec := bareCell("", 0.5)
		spec.Cell.IdleCurrent, spec.Charger.ChargeTimeout = tc.load, 100
		r := inOpen(spec)
		r.SetPlugged(true)
		r.Step()
		near(t, "cell current", r.Cell().Current, tc.cellCurrent, 1e-9)
		near(t, "time to the fault", runUntil(t, r, func() bool { return r.Charger().Fault }), tc.faultAfter, 0.1)

		r.SetPlugged(true)
		r.Step()
		near(t, "current after the fault", r.Cell().Current, 0, 0)
		r.SetPlugged(false)
		r.SetPlugged(true)
		if got := r.Charger(); got.Fault || !got.Charging {
			t.Errorf("status after replugging: %+v", got)
		}
	}
}

func TestTheCellMakesUpWhatTheInputLacks(t *testing.T) {
	spec := bareCell("", 0.5)
	spec.Cell.IdleCurrent = 2
	r := inOpen(spec)
	r.SetPlugged(true)
	r.Step()
	near(t, "cell current", r.Cell().Current, 0.5, 1e-9)
}

func TestChargingPausesOutsideTheTemperatureWindow(t *testing.T) {
	r := inOpen(bareCell("", 0.5))
	r.SetPlugged(true)
	var currents []float64
	for _, celsius := range []float64{49, 51, 48, 46, 1, -1, 2, 4} {
		r.SetCellTemperature(zeroCelsius + celsius)
		r.Step()
		currents = append(currents, -r.Cell().Current)
		if !r.Charger().Charging {
			t.Errorf("stopped signalling a charge at %v °C", celsius)
		}
	}
	if want := []float64{1, 0, 0, 1, 1, 0, 0, 1}; !slices.Equal(currents, want) {
		t.Errorf("currents = %v, want %v", currents, want)
	}
}

func TestAChargerAloneTurnsMotorsThatOverloadItAtFirst(t *testing.T) {
	spec := idealIsaac()
	spec.Cell.SoC, spec.Charger.InputLimit = 0, 1
	r := inOpen(spec)
	r.SetPlugged(true)
	drive(r, 1, 1)
	r.Step()
	if supply := r.SupplyVoltage(); supply <= 0 || supply >= r.Cell().Voltage {
		t.Errorf("the inrush leaves a supply of %v V, with the cell at %v V", supply, r.Cell().Voltage)
	}
	run(r, 10)
	if r.Speed() <= 0 || r.Cell().SoC <= 0 {
		t.Errorf("it moves at %v m/s, and has charged to %v", r.Speed(), r.Cell().SoC)
	}
}

func TestTheGaugeResolvesOneAndAQuarterMillivolts(t *testing.T) {
	for _, soc := range []float64{0.11, 0.37, 0.93} {
		spec := isaacSpec()
		spec.Cell.SoC, spec.Sensors = soc, []SensorSpec{sensorPart(BatteryVoltage, "", "battery")}
		near(t, "remainder", math.Remainder(read(inOpen(spec), 0)[0], 1.25e-3), 0, 1e-9)
	}
}
