package sim

import (
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
)

// A board's supply. These figures are assumed.
const (
	brownoutVoltage = 2.7 // V: below this, the boards reset at once
	restartVoltage  = 2.9 // V
	brownoutTime    = 500 * time.Millisecond
	supplyPoll      = 200 * time.Millisecond
)

// outage is why a robot's boards have no power.
type outage uint8

const (
	noOutage outage = iota
	brownedOut
	flatCell // the firmware shut down
)

// supplyVoltage is the voltage that decides a brownout. An empty cell is left to the
// firmware, which warns and shuts down. On external power it does neither, so the true supply counts.
func (r *Robot) supplyVoltage() float64 {
	if supply := r.physics.SupplyVoltage(); supply > 0 || r.physics.Charger().ExternalPower {
		return supply
	}
	return r.physics.Cell().Voltage
}

// watchSupply runs after each physics step.
func (r *Robot) watchSupply() {
	if r.outage == noOutage && r.supplyVoltage() < brownoutVoltage {
		r.record(Event{Kind: BrownedOut, Text: fmt.Sprintf("brownout: the supply fell to %.2f V", r.supplyVoltage())})
		r.beginOutage(brownedOut)
	}
}

func (r *Robot) beginOutage(cause outage) {
	r.outage = cause
	r.after(0, r.applyFaults)
	r.after(brownoutTime, r.awaitSupply)
}

func (r *Robot) awaitSupply() {
	switch {
	case r.outage == brownedOut && r.supplyVoltage() >= restartVoltage:
		r.nodes[0].quirks.BootWarning = faults.BrownoutWarning
	case r.outage == flatCell && (*hardware)(r).Power().CanBoot():
	default:
		r.after(supplyPoll, r.awaitSupply)
		return
	}
	r.outage = noOutage
	r.applyFaults()
}
