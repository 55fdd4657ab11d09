package fleet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/bluez"
	"github.com/isaac-tools/isaac-sim/sim"
)

func bleDriver(t *Transports) driver {
	return driver{
		link: sim.BLE, enabled: t.BLE, start: startBLE, describe: describeBLE,
		check:        func() error { return flagError("--ble", bluez.Check()) },
		checkVirtual: func() error { return errors.New("BLE goes through a D-Bus daemon that runs in real time") },
		enableFor: func(names []string) {
			t.BLE = t.BLE || slices.Contains(names, sim.BLE.Name) || slices.Contains(names, "ble_bus") || slices.Contains(names, "ble_address")
		},
	}
}

func startBLE(f *Fleet) (service, error) {
	adapter, err := bluez.Start()
	if err != nil {
		return service{}, flagError("--ble", err)
	}
	f.Ready.BLEBus = adapter.BusAddress()
	return service{shared: adapter, settle: adapter.Settle, open: func(_ int, entry *ReadyRobot) (transport.Link, error) {
		device := adapter.NewLink(entry.Name)
		entry.BLEAddress = device.Address()
		return device, nil
	}}, nil
}

func describeBLE(ready *Ready, robot *ReadyRobot) description {
	return description{
		robotRows:    []row{{"ble", robot.BLEAddress}},
		runRows:      []row{{"ble bus", ready.BLEBus}},
		placeholders: map[string]string{"ble_bus": ready.BLEBus, "ble_address": robot.BLEAddress},
		env:          []string{bluez.BusVariable + "=" + ready.BLEBus},
		setup:        fmt.Sprintf("\nPoint your Bluetooth client at the simulated BlueZ:\n  export %s=%s\n", bluez.BusVariable, plaintext.ShellWord(ready.BLEBus)),
	}
}
