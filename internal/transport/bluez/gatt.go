package bluez

import "github.com/isaac-tools/isaac-sim/protocol"

const (
	characteristicInterface = "org.bluez.GattCharacteristic1"
	// configurationUUID identifies the descriptor that switches notifications on.
	configurationUUID = "00002902-0000-1000-8000-00805f9b34fb"
)

// gatt is a device's Nordic UART Service, and the state of its connection.
type gatt struct {
	service, rx, tx, configuration *object

	mtu int
	// subscribers are the clients with a notification session. As under BlueZ, a
	// session outlasts a connection, and ends with its client or the device.
	subscribers map[string]bool
	// inSession is true from the robot's Up to its Down. That begins with the
	// connection's first subscriber or write, so that HELLO is not sent to nobody.
	inSession bool
	notifier
}

func (d *device) initGATT() {
	a, path := d.object.adapter, d.object.path+"/service000a"
	d.subscribers = map[string]bool{}
	d.service = a.newObject(path, "org.bluez.GattService1", properties{
		"UUID": variant(protocol.BLEService), "Device": variant(d.object.path), "Primary": variant(true),
	}, nil)
	fail := func(f failure) func(call) { return func(c call) { c.fail(f) } }
	refuse := func(f failure) func(call) { return d.whenConnected(fail(f)) }
	options, valueAndOptions := []string{"a{sv}"}, []string{"ay", "a{sv}"}
	characteristic := func(uuid, flag string) properties {
		return properties{"UUID": variant(uuid), "Service": variant(path), "Flags": variant([]string{flag}), "Value": variant([]byte{})}
	}
	access := func(write, start, stop func(call)) methods {
		return methods{
			"ReadValue":   {in: options, out: "ay", run: refuse(readNotPermitted)},
			"WriteValue":  {in: valueAndOptions, run: write},
			"StartNotify": {run: start},
			"StopNotify":  {run: stop},
		}
	}
	d.rx = a.newObject(path+"/char000b", characteristicInterface, characteristic(protocol.BLERX, "write-without-response"),
		access(d.whenConnected(d.onWrite), fail(notSupported), fail(noNotifySession)))
	d.tx = a.newObject(path+"/char000d", characteristicInterface, characteristic(protocol.BLETX, "notify"),
		access(refuse(notSupported), d.onStartNotify, d.onStopNotify))
	d.tx.properties["Notifying"] = variant(false)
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

// onStartNotify follows BlueZ's src/gatt-client.c: without a connection, it
// succeeds and takes effect at the next.
func (d *device) onStartNotify(c call) {
	if d.subscribers[c.client()] && !d.isConnected() {
		c.fail(inProgress)
		return
	}
	isFirst := len(d.subscribers) == 0
	d.subscribers[c.client()] = true
	c.reply()
	if isFirst && d.isConnected() {
		d.enableNotifications(c)
	}
}

// enableNotifications tells the robot that a connection has a subscriber.
func (d *device) enableNotifications(c call) {
	d.tx.setFlag("Notifying", true)
	d.pause()
	if d.inSession {
		d.robot.Flushed()
	} else {
		d.beginSession(c)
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
	if len(d.subscribers) == 0 {
		d.tx.setFlag("Notifying", false)
		d.discardNotifications()
	}
}

func (d *device) beginSession(c call) {
	if !d.inSession {
		d.inSession = true
		d.robot.Up("D-Bus client " + c.client())
	}
}

func (d *device) endSession(cause error) {
	d.discardNotifications()
	if d.inSession {
		d.inSession = false
		d.robot.Down(cause)
	}
}
