package boards

import (
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// Section 2.6 states the events and the NTC's bias; these figures are assumed.
const (
	powerPeriod = 200 * time.Millisecond

	// A cell is low, and then flat, under either of its limits.
	lowSoC, lowVoltage   = 0.05, 3.3
	flatSoC, flatVoltage = 0.01, 3.05
	// A low cell has recovered above both of these.
	recoveredSoC, recoveredVoltage = 0.08, 3.45
	// sagTime is how long the voltage must stay under a limit, so that the
	// inrush of a motor does not count.
	sagTime = time.Second
	// shutdownNotice is the least time from low_battery to the shutdown.
	shutdownNotice = time.Second

	ntcPulse, ntcPeriod = time.Second, time.Minute
)

// Power is what firmware can measure of its supply.
type Power struct {
	ExternalPower, Charging, Charged, Fault bool

	Voltage float64 // V, at the cell
	SoC     float64 // 0 to 1
}

// CanBoot reports whether a board that shut down for a low cell starts again.
func (p Power) CanBoot() bool {
	return p.ExternalPower || p.SoC > recoveredSoC && p.Voltage > recoveredVoltage
}

// powerWatch holds the state with which the primary monitors the cell and the charger.
type powerWatch struct {
	powerDue  time.Duration
	lastPower Power
	// When the voltage was last above each limit.
	notLowAt, notFlatAt time.Duration
	lowSince            time.Duration // Never unless low_battery has been sent
}

func (b *Board) watchPower() {
	power, last := b.Hardware.Power(), b.lastPower
	b.lastPower, b.powerDue = power, nextPeriod(b.powerDue, powerPeriod, b.now)
	if power.Charging && !last.Charging {
		b.emit(protocol.EventCharging)
	}
	if power.Charged && !last.Charged {
		b.emit(protocol.EventCharged)
	}
	if power.Voltage >= lowVoltage {
		b.notLowAt = b.now
	}
	if power.Voltage >= flatVoltage {
		b.notFlatAt = b.now
	}
	low, flat := power.SoC < lowSoC || b.now-b.notLowAt >= sagTime, power.SoC < flatSoC || b.now-b.notFlatAt >= sagTime
	switch {
	case power.CanBoot():
		b.lowSince = Never
	case low && b.lowSince == Never:
		b.lowSince = b.now
		b.emit(protocol.EventLowBattery)
	case flat && b.now-b.lowSince >= shutdownNotice:
		b.note(ShutDown, NoPort, "shutting down: the cell is at %.2f V and %.1f%%", power.Voltage, 100*power.SoC)
		b.log(protocol.LevelWarn, "shutting down: the cell is flat")
		b.Hardware.ShutDown()
	}
}

func (b *Board) chargerBits() (bits uint32) {
	set := func(name string, on bool) {
		if bit, exists := b.Profile.ChargerBits.Code(name); exists && on {
			bits |= 1 << bit
		}
	}
	power := b.Hardware.Power()
	set(protocol.BitExternalPower, power.ExternalPower)
	set(protocol.BitCharging, power.Charging)
	set(protocol.BitCharged, power.Charged)
	set(protocol.BitFault, power.Fault)
	return bits
}

// ntcIsBiased reports whether the pack's temperature can be read now.
func (b *Board) ntcIsBiased() bool {
	power := b.Hardware.Power()
	return !b.features.SwitchedNTC || !power.ExternalPower || power.Charging || b.now%ntcPeriod < ntcPulse
}
