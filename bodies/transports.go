package bodies

import "slices"

// Transport is a way for a host to reach a board.
type Transport string

// These are the transports, as body files name them.
const (
	USBSerial Transport = "usb-serial"
	WiFiMQTT  Transport = "wifi-mqtt"
	BLE       Transport = "ble"
)

// LinkKind describes the links of one transport. Code that treats links
// differently asks for one of these properties, and does not name a transport.
type LinkKind struct {
	Transport Transport
	// Name is what scenarios, faults and values call the links.
	Name string
	// Aliases are other names that a scenario's `transport` accepts.
	Aliases []string
	// ShownAs are the names that flags and logs give the links. An error about
	// one of them suggests Name.
	ShownAs []string

	// Wireless is true if the board needs a radio.
	Wireless bool
	// Dials is true if the robot starts each session, by connecting to a broker.
	// Otherwise the host starts it.
	Dials bool
	// HasMTU is true if each connection has an MTU, and a limited range.
	HasMTU bool
	// ForSetup is true if hosts may use a link only to provision and pair, so
	// that they need not ping on it or stay connected.
	ForSetup bool
}

// LinkKinds describes every transport, in order of preference.
var LinkKinds = []LinkKind{
	{Transport: USBSerial, Name: "usb", Aliases: []string{"usb-serial", "pty", "tcp"}, ShownAs: []string{"pty", "serial", "tcp"}},
	{Transport: WiFiMQTT, Name: "mqtt", Aliases: []string{"wifi-mqtt"}, ShownAs: []string{"broker"}, Wireless: true, Dials: true},
	{Transport: BLE, Name: "ble", Wireless: true, HasMTU: true, ForSetup: true},
}

// Transports lists the transports of LinkKinds.
var Transports = eachKind(func(kind LinkKind) Transport { return kind.Transport })

// LinkNames lists the names of LinkKinds.
var LinkNames = eachKind(func(kind LinkKind) string { return kind.Name })

func eachKind[T any](field func(LinkKind) T) (values []T) {
	for _, kind := range LinkKinds {
		values = append(values, field(kind))
	}
	return values
}

// Kind describes the transport's links. It is the zero value for an unknown transport.
func (t Transport) Kind() LinkKind {
	if i := slices.Index(Transports, t); i >= 0 {
		return LinkKinds[i]
	}
	return LinkKind{}
}
