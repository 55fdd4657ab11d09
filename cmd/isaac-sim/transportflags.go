package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/live/bluez"
	"github.com/isaac-tools/isaac-sim/internal/live/fleet"
	"github.com/isaac-tools/isaac-sim/internal/live/netaddr"
)

// transportFlags say where hosts find the robots.
type transportFlags struct {
	fleet.Transports
	mqtt mqttFlags
}

func (t *transportFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&t.PTY, "pty", false, "give each robot a serial port (the default with no other transport)")
	flags.StringVar(&t.PTYLink, "pty-link", "", "put the serial port at `PATH`; a folder for several robots")
	flags.StringVar(&t.TCP, "tcp", "", "offer the serial byte stream on `ADDR`; further robots take the next ports")
	t.mqtt.register(flags, "connect each robot to the broker at `URL` (tcp:// or ssl://)")
	flags.StringVar(&t.Broker, "broker", "", "run an MQTT broker on `ADDR`, with the robots attached")
	flags.BoolVar(&t.BLE, "ble", false, "offer each robot over Bluetooth, through a simulated BlueZ on a private D-Bus (Linux)")
}

func (t *transportFlags) resolve() (transports fleet.Transports, err error) {
	transports = t.Transports
	transports.PTY = t.PTY || t.PTYLink != ""
	for _, flag := range [][2]string{{"--tcp", t.TCP}, {"--broker", t.Broker}} {
		if _, err := netaddr.Normalise(flag[1]); flag[1] != "" && err != nil {
			return transports, fmt.Errorf("%s: %w", flag[0], err)
		}
	}
	if t.BLE {
		if err := bluez.Check(); err != nil {
			return transports, fmt.Errorf("--ble: %w", err)
		}
	}
	transports.MQTT, err = t.mqtt.target()
	return transports, err
}
