package fleet

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
)

func TestNamesEnableTheTransportsThatTheyNeed(t *testing.T) {
	for _, c := range []struct {
		flags        Transports
		names, links string
	}{
		{Transports{}, "", "usb"},
		{Transports{}, "robot usb", "usb"},
		{Transports{}, "usb tcp", "tcp"},
		{Transports{}, "pty tcp", "usb tcp"},
		{Transports{}, "mqtt_port", "broker"},
		{Transports{}, "ble_address usb mqtt", "usb broker ble"},
		{Transports{TCP: "7000"}, "usb", "tcp"},
		{Transports{MQTT: new(mqttclient.Target)}, "mqtt", "mqtt"},
		{Transports{BLE: true}, "", "ble"},
	} {
		var links []string
		for _, link := range c.flags.With(strings.Fields(c.names)...).Links() {
			links = append(links, link.Name)
		}
		if got := strings.Join(links, " "); got != c.links {
			t.Errorf("%+v with %q has the links %q, want %q", c.flags, c.names, got, c.links)
		}
	}
}

func TestOnlyFixedAddressesAreExclusive(t *testing.T) {
	for want, transports := range map[string]Transports{
		"":           {PTY: true, TCP: "0", Broker: ":0", BLE: true},
		"--pty-link": {PTY: true, PTYLink: "port", TCP: "7000"},
		"--tcp":      {TCP: "7000", Broker: "1883"},
		"--broker":   {TCP: ":0", Broker: "1883"},
		"--mqtt":     {TCP: "7000", MQTT: new(mqttclient.Target)},
	} {
		if got := transports.Exclusive(); got != want {
			t.Errorf("%+v: Exclusive is %q, want %q", transports, got, want)
		}
	}
}

// Scenarios are checked without the shell, so they have their own list.
func TestScenariosKnowEachPlaceholderOfATransport(t *testing.T) {
	robot := ReadyRobot{Name: "a", BodyHash: "0x1", RobotID: "0x2", PTY: "port", TCP: "address", Up: "topic", BLEAddress: "address"}
	ready := Ready{Broker: "tcp://127.0.0.1:1883", BLEBus: "bus", Robots: []ReadyRobot{robot}}
	values, _ := ready.Placeholders(0)
	got := slices.AppendSeq([]string{"body", "profile", "ready"}, maps.Keys(values))
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(scenario.Placeholders)); !slices.Equal(got, want) {
		t.Errorf("the placeholders are %v, and scenarios know %v", got, want)
	}
}
