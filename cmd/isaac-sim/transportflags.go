package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/isaac-tools/isaac-sim/internal/refhost"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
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
	if err := transports.Check(); err != nil {
		return transports, err
	}
	transports.MQTT, err = t.mqtt.target()
	return transports, err
}

const passwordVariable = "ISAAC_SIM_MQTT_PASSWORD"

// mqttFlags name a broker and the way to log in to it.
type mqttFlags struct{ url, caFile, user string }

func (m *mqttFlags) register(flags *pflag.FlagSet, usage string) {
	flags.StringVar(&m.url, "mqtt", "", usage)
	flags.StringVar(&m.caFile, "mqtt-ca", "", "trust the certificates in this PEM `FILE` for an ssl:// broker")
	flags.StringVar(&m.user, "mqtt-user", "", "log in to the broker as `NAME`, with the password in "+passwordVariable)
}

// target returns nil without --mqtt.
func (m *mqttFlags) target() (*mqttclient.Target, error) {
	if m.url == "" {
		if m.caFile != "" || m.user != "" {
			return nil, errors.New("--mqtt-ca and --mqtt-user need --mqtt URL")
		}
		return nil, nil
	}
	target, err := mqttclient.ParseTarget(m.url, m.caFile)
	if err != nil {
		return nil, fmt.Errorf("--mqtt: %w", err)
	}
	target.Username = cmp.Or(m.user, target.Username)
	target.Password = cmp.Or(target.Password, os.Getenv(passwordVariable))
	return target, nil
}

// boardAddress is where a host of ours finds a board: one of port, tcp and mqtt.
type boardAddress struct {
	port, tcp string
	mqtt      mqttFlags
	robot     string // its id, among several on MQTT
}

func (a *boardAddress) connection() (connection refhost.Connection, err error) {
	target, err := a.mqtt.target()
	switch {
	case err != nil:
		return connection, err
	case target != nil && a.robot != "":
		id, err := parseHashFlag("robot", a.robot)
		if err != nil {
			return connection, err
		}
		return refhost.MQTT(target, fmt.Sprintf("0x%x", *id)), nil
	case target != nil:
		return refhost.MQTT(target, "+"), nil
	case a.robot != "":
		return connection, errors.New("--robot needs --mqtt URL")
	case a.port != "":
		return refhost.Serial(a.port), nil
	case a.tcp != "":
		addr, err := netaddr.Normalise(a.tcp)
		return refhost.TCP(addr), err
	}
	return connection, errors.New("say where the robot is, with --port DEVICE, --tcp ADDR or --mqtt URL")
}
