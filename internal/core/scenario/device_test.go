package scenario_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim"
)

func loadForDevice(keys string) error {
	options := scenario.Options{OnDevice: true, Allowed: []string{scenario.Store}, Links: func([]string) []sim.Link { return []sim.Link{sim.USB} }}
	_, err := scenario.Load("it.yaml", []byte("{body: rover, duration: 1s, "+keys+"}"), options)
	return err
}

func TestADeviceIsRefusedAllButTheWire(t *testing.T) {
	for _, keys := range []string{
		"always: left.rpm < 1", "steps: [let: {x: cell.soc}]", "steps: [press: talk]", "steps: [repeat: {times: 2, steps: [plug: charger]}]",
		"faults: [{on: base, do: reboot}]", "faults: [{on: usb, do: disconnect}]", "faults: [{on: arm_link, do: drop}]",
		"never: {frame: PING, on: arm_link}", "thresholds: reboots == 0", "count: 2",
	} {
		if err := loadForDevice(keys); err == nil || !strings.Contains(err.Error(), "needs the simulator") {
			t.Errorf("%s: %v", keys, err)
		}
	}
}

func TestAFileForAnotherBoardIsUnmet(t *testing.T) {
	for keys, want := range map[string]string{
		"needs: display": "rover.yaml lacks", "needs: no motor": "without a DC motor", "needs: since 1.3": "has 1.2", "needs: before 1.2": "has 1.2",
		"needs: motion": "may move an actuator", "firmware: isaac": "has esp32-scaffold", "revision: 1.1": "has 1.2", "transport: mqtt": "reached by usb",
	} {
		if unmet, ok := errors.AsType[scenario.Unmet](loadForDevice(keys)); !ok || !strings.Contains(unmet.Text, want) {
			t.Errorf("%s: %v", keys, unmet)
		}
	}
	if err := loadForDevice("needs: [store, far_motor, no display, since 1.2], always: host.$far_motor.ticks < time"); err != nil {
		t.Error(err)
	}
	if err := loadForDevice("needs: moter"); err == nil || errors.As(err, new(scenario.Unmet)) {
		t.Errorf("a misspelt need gives %v", err)
	}
}
