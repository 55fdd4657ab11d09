package bluez

import (
	"crypto/sha256"
	"maps"
	"net"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// The protocol text says nothing of advertising, so these are assumed.
const (
	txPower       int16 = 0   // dBm
	strongestRSSI int16 = -40 // dBm
	rssiSpread          = 36  // dB
	// connectTimeout is how long Connect waits for a robot that is not advertising.
	connectTimeout = 5 * time.Second
)

// device is a robot as the adapter sees it.
type device struct {
	name, address string
	rssi          int16
	robot         transport.Robot
	object        *object
	gatt

	onAir   bool
	nextMTU int
	// connecting is a Connect that waits for the robot, until connectBy.
	connecting *call
	connectBy  time.Time
}

// newDevice derives the address and signal strength from the name, so they are
// the same on every run.
func (a *Adapter) newDevice(name string) *device {
	hash := sha256.Sum256([]byte(name))
	hash[0] |= 0xC0 // the mark of a static random address
	d := &device{
		name: plaintext.Line(name), address: strings.ToUpper(net.HardwareAddr(hash[:6]).String()),
		rssi: strongestRSSI - int16(hash[6]%rssiSpread), nextMTU: protocol.FullMTU,
	}
	path := adapterPath + dbus.ObjectPath("/dev_"+strings.ReplaceAll(d.address, ":", "_"))
	d.object = a.newObject(path, "org.bluez.Device1", properties{
		"Address": variant(d.address), "AddressType": variant("random"), "Name": variant(d.name), "Alias": variant(d.name),
		"Adapter": variant(adapterPath), "UUIDs": variant([]string{protocol.BLEService}),
		"Connected": variant(false), "ServicesResolved": variant(false), "Paired": variant(false), "Bonded": variant(false),
		"Trusted": variant(false), "Blocked": variant(false), "LegacyPairing": variant(false),
	}, methods{
		"Connect":    {run: a.whenPowered(d.onConnect)},
		"Disconnect": {run: d.onDisconnect},
		"Pair":       {run: func(c call) { c.fail(notSupported) }},
	})
	d.object.writable = []string{"Alias", "Trusted"}
	d.initGATT()
	return d
}

func (d *device) isConnected() bool { return d.object.is("Connected") }

func (d *device) advertise() {
	heard := properties{"RSSI": variant(d.rssi), "TxPower": variant(txPower)}
	maps.Copy(d.object.properties, heard)
	d.object.signalChange(heard, []string{})
	d.object.publish() // if a client had removed it
}

func (d *device) onConnect(c call) {
	switch {
	case d.isConnected():
		c.reply()
	case d.connecting != nil:
		c.fail(inProgress)
	default:
		d.connecting, d.connectBy = &c, time.Now().Add(connectTimeout)
		d.completeConnect()
	}
}

func (d *device) completeConnect() {
	if d.connecting == nil || !d.onAir {
		return
	}
	connect := *d.connecting
	d.connecting = nil
	d.object.setFlag("Connected", true)
	connect.reply()
	d.resolveServices()
	if len(d.subscribers) > 0 {
		d.enableNotifications(connect)
	}
}

func (d *device) abandonConnect() {
	if d.connecting != nil {
		d.connecting.fail(connectAborted)
		d.connecting = nil
	}
}

func (d *device) onDisconnect(c call) {
	d.abandonConnect()
	d.endSession(nil)
	// The reply goes first: bleak leaves the bus on seeing Connected fall.
	c.reply()
	d.disconnect(nil)
}

func (d *device) disconnect(cause error) {
	d.endSession(cause)
	d.object.setFlag("ServicesResolved", false)
	d.object.setFlag("Connected", false)
}

// loseBus reports the loss of the bus to the robot, even outside a session,
// since no session can begin again.
func (d *device) loseBus() {
	if !d.inSession {
		d.robot.Down(errBusLost)
	}
	d.abandonConnect()
	d.disconnect(errBusLost)
}

// remove makes the adapter forget the device until it next hears it.
func (d *device) remove() {
	d.abandonConnect()
	d.disconnect(nil)
	for client := range d.subscribers {
		d.unsubscribe(client)
	}
	for _, o := range []*object{d.configuration, d.tx, d.rx, d.service, d.object} {
		o.withdraw()
	}
	d.object.properties["Alias"], d.object.properties["Trusted"] = variant(d.name), variant(false)
}
