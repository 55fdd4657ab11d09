package bluez

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	characteristicInterface = "org.bluez.GattCharacteristic1"
	// configurationUUID is of the descriptor that switches notifications on.
	configurationUUID = "00002902-0000-1000-8000-00805f9b34fb"
)

// gatt is a device's Nordic UART Service, and the state of its connection.
type gatt struct {
	service, rx, tx, configuration *object

	mtu         int
	subscribers map[string]bool // clients
	// inSession is true from the robot's Up to its Down. That begins with the
	// connection's first subscription or write, so that HELLO is not sent to nobody.
	inSession bool
}

func (d *device) initGATT() {
	a, path := d.object.adapter, d.object.path+"/service000a"
	d.subscribers = map[string]bool{}
	d.service = a.newObject(path, "org.bluez.GattService1", properties{
		"UUID": variant(protocol.BLEService), "Device": variant(d.object.path), "Primary": variant(true),
	}, nil)
	refuse := func(f failure) func(call) { return d.whenConnected(func(c call) { c.fail(f) }) }
	options, valueAndOptions := []string{"a{sv}"}, []string{"ay", "a{sv}"}
	characteristic := func(uuid, flag string) properties {
		return properties{"UUID": variant(uuid), "Service": variant(path), "Flags": variant([]string{flag}), "Value": variant([]byte{})}
	}
	access := func(write, start func(call)) methods {
		return methods{
			"ReadValue":  {in: options, out: "ay", run: refuse(readNotPermitted)},
			"WriteValue": {in: valueAndOptions, run: write}, "StartNotify": {run: start},
			"StopNotify": {run: refuse(noNotifySession)},
		}
	}
	d.rx = a.newObject(path+"/char000b", characteristicInterface, characteristic(protocol.BLERX, "write-without-response"),
		access(d.whenConnected(d.onWrite), refuse(notSupported)))
	d.tx = a.newObject(path+"/char000d", characteristicInterface, characteristic(protocol.BLETX, "notify"),
		access(refuse(notSupported), d.whenConnected(d.onStartNotify)))
	d.tx.methods["StopNotify"], d.tx.properties["Notifying"] = method{run: d.onStopNotify}, variant(false)
	d.configuration = a.newObject(d.tx.path+"/desc000f", "org.bluez.GattDescriptor1", properties{
		"UUID": variant(configurationUUID), "Characteristic": variant(d.tx.path), "Value": variant([]byte{}),
	}, methods{
		"ReadValue":  {in: options, out: "ay", run: d.whenConnected(d.onReadConfiguration)},
		"WriteValue": {in: valueAndOptions, run: refuse(writeNotPermitted)},
	})
}

func (d *device) whenConnected(run func(call)) func(call) {
	return func(c call) {
		if d.isConnected() {
			run(c)
		} else {
			c.fail(notConnected)
		}
	}
}

// resolveServices publishes the service, which then stays, as in BlueZ's cache.
func (d *device) resolveServices() {
	if d.mtu != d.nextMTU {
		d.mtu = d.nextMTU
		d.rx.set("MTU", variant(uint16(d.mtu)))
		d.tx.set("MTU", variant(uint16(d.mtu)))
	}
	for _, o := range []*object{d.service, d.rx, d.tx, d.configuration} {
		o.publish()
	}
	d.object.setFlag("ServicesResolved", true)
}

func (d *device) onWrite(c call) {
	value, options := c.Body[0].([]byte), c.Body[1].(properties)
	kind, hasKind := options["type"]
	offset, hasOffset := options["offset"]
	switch {
	case hasKind && kind.Signature().String() != "s", hasOffset && offset.Signature().String() != "q":
		c.fail(invalidArguments)
	case hasKind && kind.Value() != "command", hasOffset && offset.Value() != uint16(0):
		c.fail(notSupported)
	case len(value) > d.mtu-protocol.ATTHeader:
		c.fail(writeTooLong)
	default:
		c.reply()
		d.beginSession(c)
		d.robot.Received(value)
	}
}

func (d *device) onStartNotify(c call) {
	wasUnheard := d.inSession && len(d.subscribers) == 0
	d.subscribers[c.client()] = true
	c.reply()
	d.tx.setFlag("Notifying", true)
	d.beginSession(c)
	if wasUnheard {
		d.robot.Flushed()
	}
}

func (d *device) onStopNotify(c call) {
	if !d.subscribers[c.client()] {
		c.fail(noNotifySession)
		return
	}
	d.unsubscribe(c.client())
	c.reply()
}

func (d *device) onReadConfiguration(c call) {
	value := []byte{byte(min(1, len(d.subscribers))), 0}
	d.configuration.set("Value", variant(value))
	c.reply(value)
}

func (d *device) unsubscribe(client string) {
	delete(d.subscribers, client)
	d.tx.setFlag("Notifying", len(d.subscribers) > 0)
}

func (d *device) beginSession(c call) {
	if !d.inSession {
		d.inSession = true
		d.robot.Up("D-Bus client " + c.client())
	}
}

func (d *device) endSession(cause error) {
	clear(d.subscribers)
	d.tx.setFlag("Notifying", false)
	if d.inSession {
		d.inSession = false
		d.robot.Down(cause)
	}
}

// notify sends bytes in consecutive notifications (section 3.3).
func (d *device) notify(data []byte) {
	if len(d.subscribers) > 0 {
		for piece := range slices.Chunk(data, d.mtu-protocol.ATTHeader) {
			d.tx.set("Value", variant(piece))
		}
	}
}
