// Package bluez serves BlueZ's D-Bus API on a private bus, so that Linux
// Bluetooth clients reach robots with no radio.
//
// One goroutine owns every object. It takes clients' calls in the order that
// they arrived, and between them what the robots have posted.
package bluez

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	busName     = "org.bluez"
	adapterPath = dbus.ObjectPath("/org/bluez/hci0")
	adapterName = "isaac-sim"
	// advertisingInterval is assumed.
	advertisingInterval = 200 * time.Millisecond
	waitingCalls        = 256
)

var errBusLost = errors.New("the private dbus-daemon has gone; restart the simulator")

// Adapter is the one Bluetooth controller, and the bus that it is served on.
type Adapter struct {
	daemon   *daemon
	conn     *dbus.Conn
	incoming chan dbus.Message
	wake     chan struct{}
	stop     chan struct{}
	stopped  chan struct{}

	mu     sync.Mutex
	posted []func()

	// The rest belongs to the goroutine.
	objects  map[dbus.ObjectPath]*object
	object   *object
	devices  []*device
	scanners map[string]*scanner // by client
}

// Start starts a private bus, and serves org.bluez on it.
func Start() (*Adapter, error) {
	daemon, err := startDaemon()
	if err != nil {
		return nil, err
	}
	a := &Adapter{
		daemon: daemon, incoming: make(chan dbus.Message, waitingCalls),
		wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
		objects: map[dbus.ObjectPath]*object{}, scanners: map[string]*scanner{},
	}
	if a.conn, err = dbus.Connect(daemon.address, dbus.WithIncomingInterceptor(a.intercept)); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot connect to the private bus: %w", err), daemon.stop())
	}
	a.addFixedObjects()
	go a.serve()
	if err = a.conn.AddMatchSignal(dbus.WithMatchSender(busDriver), dbus.WithMatchMember("NameOwnerChanged")); err == nil {
		_, err = a.conn.RequestName(busName, dbus.NameFlagDoNotQueue)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot serve %s: %w", busName, err), a.Close())
	}
	return a, nil
}

// BusAddress is the value of BusVariable for clients.
func (a *Adapter) BusAddress() string { return a.daemon.address }

// Settle waits until the bus has delivered the signals of every started link.
// bluetoothctl loses a device that it hears of before it knows the adapter.
func (a *Adapter) Settle() {
	announced := make(chan struct{})
	a.post(func() { close(announced) })
	<-announced
	a.ping()
}

// ping waits for the daemon to answer, or for the bus to be lost, which serve notices.
func (a *Adapter) ping() { a.conn.BusObject().Call(peerInterface+".Ping", 0) }

// Close stops the bus, and fails if the bus was already lost. Close the links first.
func (a *Adapter) Close() (err error) {
	if !a.conn.Connected() {
		err = errBusLost
	}
	close(a.stop)
	_ = a.conn.Close() // the daemon may have exited already
	<-a.stopped
	return errors.Join(err, a.daemon.stop())
}

func (a *Adapter) addFixedObjects() {
	a.objects["/"] = a.newObject("/", objectManagerInterface, nil, methods{
		"GetManagedObjects": {out: managedObjectsSignature, run: a.listObjects},
	})
	// No robot asks for a passkey, so an agent is never called.
	accept := func(c call) { c.reply() }
	a.newObject("/org/bluez", "org.bluez.AgentManager1", nil, methods{
		"RegisterAgent": {in: []string{"o", "s"}, run: accept}, "UnregisterAgent": {in: []string{"o"}, run: accept},
		"RequestDefaultAgent": {in: []string{"o"}, run: accept},
	}).publish()
	a.object = a.newObject(adapterPath, "org.bluez.Adapter1", properties{
		"Address": variant("02:00:00:00:00:01"), "AddressType": variant("public"),
		"Name": variant(adapterName), "Alias": variant(adapterName), "Class": variant(uint32(0)),
		"Powered": variant(true), "Discovering": variant(false), "Discoverable": variant(false), "Pairable": variant(false),
		"UUIDs": variant([]string{}), "Roles": variant([]string{"central"}), "Modalias": variant("usb:v1D6Bp0246d0542"),
	}, methods{
		"StartDiscovery":      {run: a.whenPowered(a.startDiscovery)},
		"StopDiscovery":       {run: a.whenPowered(a.stopDiscovery)},
		"SetDiscoveryFilter":  {in: []string{"a{sv}"}, run: a.whenPowered(a.setFilter)},
		"GetDiscoveryFilters": {out: "as", run: func(c call) { c.reply(slices.Sorted(maps.Keys(filterTypes))) }},
		"RemoveDevice":        {in: []string{"o"}, run: a.whenPowered(a.removeDevice)},
	})
	a.object.writable = []string{"Alias", "Powered", "Discoverable", "Pairable"}
	a.object.afterSet = a.applyPower
	a.object.publish()
}

func (a *Adapter) whenPowered(run func(call)) func(call) {
	return func(c call) {
		if a.object.is("Powered") {
			run(c)
		} else {
			c.fail(notReady)
		}
	}
}

func (a *Adapter) applyPower() {
	if a.object.is("Powered") {
		return
	}
	clear(a.scanners)
	a.updateDiscovering()
	for _, d := range a.devices {
		d.abandonConnect()
		d.disconnect(nil)
	}
}

func (a *Adapter) removeDevice(c call) {
	for _, d := range a.devices {
		if d.object.path == c.Body[0] && d.object.isPublished() {
			d.remove()
			c.reply()
			return
		}
	}
	c.fail(doesNotExist)
}

// intercept takes calls away from godbus, which would give each a goroutine of
// its own and so reorder a client's writes.
func (a *Adapter) intercept(message *dbus.Message) {
	if message.Type != dbus.TypeMethodCall && message.Type != dbus.TypeSignal {
		return
	}
	select {
	case a.incoming <- *message:
	case <-a.stop:
	}
	if message.Type == dbus.TypeMethodCall {
		message.Type = 0 // godbus passes over a type that it does not know
	}
}

// post queues act for the adapter's goroutine, in order. It never waits.
func (a *Adapter) post(act func()) {
	a.mu.Lock()
	a.posted = append(a.posted, act)
	a.mu.Unlock()
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *Adapter) serve() {
	defer close(a.stopped)
	ticker := time.NewTicker(advertisingInterval)
	defer ticker.Stop()
	for busLost := a.conn.Context().Done(); ; {
		select {
		case <-a.stop:
			return
		case <-busLost:
			busLost = nil
			for _, d := range a.devices {
				d.loseBus()
			}
		case message := <-a.incoming:
			// Posted work runs before a call, so that it sees the robots' current state,
			// and after it, so that nothing of one connection is left for the next.
			a.runPosted()
			a.handle(&message)
		case now := <-ticker.C:
			a.scan()
			for _, d := range a.devices {
				if now.After(d.connectBy) {
					d.abandonConnect()
				}
			}
		case <-a.wake:
		}
		a.runPosted()
	}
}

func (a *Adapter) runPosted() {
	a.mu.Lock()
	posted := a.posted
	a.posted = nil
	a.mu.Unlock()
	for _, act := range posted {
		act()
	}
}

func (a *Adapter) handle(message *dbus.Message) {
	c := call{message, a.conn}
	if message.Type == dbus.TypeMethodCall {
		a.dispatch(c)
		return
	}
	var client, oldOwner, newOwner string
	if c.client() != busDriver || dbus.Store(message.Body, &client, &oldOwner, &newOwner) != nil || newOwner != "" {
		return
	}
	// A client has left the bus. As under BlueZ, its connections outlive it.
	delete(a.scanners, client)
	a.updateDiscovering()
	for _, d := range a.devices {
		d.unsubscribe(client)
	}
}
