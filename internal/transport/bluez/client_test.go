package bluez

import (
	"errors"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// robot says hello again when a host that missed it subscribes.
type robot struct {
	*transporttest.Robot
	link *Link
}

func (r robot) Flushed() { r.Send([]byte(transporttest.Hello)) }

// greeter is a Link that starts with a robot in place of transporttest's own.
type greeter struct{ *Link }

func (g greeter) Start(r transport.Robot) { g.Link.Start(robot{r.(*transporttest.Robot), g.Link}) }

func (r robot) path() dbus.ObjectPath { return r.link.device.object.path }
func (r robot) rx() dbus.ObjectPath   { return r.link.device.rx.path }
func (r robot) tx() dbus.ObjectPath   { return r.link.device.tx.path }

func needDaemon(t testing.TB) {
	t.Helper()
	if err := Check(); err != nil && (os.Getenv("CI") == "" || runtime.GOOS != "linux") {
		t.Skip(err)
	}
}

func startAdapter(t testing.TB) *Adapter {
	t.Helper()
	needDaemon(t)
	a, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})
	return a
}

func addRobot(t testing.TB, a *Adapter, name string) robot {
	link := a.NewLink(name)
	return robot{transporttest.Start(t, greeter{link}), link}
}

// client is a connection to the private bus that gets all of its signals, in order.
type client struct {
	*dbus.Conn
	t       testing.TB
	signals chan *dbus.Signal
}

func dial(t testing.TB, a *Adapter) *client {
	t.Helper()
	conn, err := dbus.Connect(a.BusAddress(), dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	c := &client{conn, t, make(chan *dbus.Signal, 1)}
	conn.Signal(c.signals)
	if err := conn.AddMatchSignal(dbus.WithMatchSender(busName)); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *client) must(path dbus.ObjectPath, method string, args ...any) *dbus.Call {
	c.t.Helper()
	call := c.Object(busName, path).Call(method, 0, args...)
	if call.Err != nil {
		c.t.Fatalf("%s: %v", method, call.Err)
	}
	return call
}

func (c *client) refused(want failure, path dbus.ObjectPath, method string, args ...any) {
	c.t.Helper()
	err := c.Object(busName, path).Call(method, 0, args...).Err
	if got, ok := errors.AsType[dbus.Error](err); !ok || got.Name != want.name || want.text != "" && got.Error() != want.text {
		c.t.Errorf("%s%v: got %s %v, want %v", method, args, got.Name, err, want)
	}
}

// subscribe connects, and waits for the robot's hello.
func (c *client) subscribe(r robot) {
	c.t.Helper()
	c.must(r.path(), "Connect")
	c.must(r.tx(), "StartNotify")
	if got := c.notification(r); string(got) != transporttest.Hello {
		c.t.Fatalf("the first notification is %q", got)
	}
}

func (c *client) notification(r robot) []byte {
	c.t.Helper()
	return c.change(r.tx(), "Value").Value().([]byte)
}

// change waits for a property's next value.
func (c *client) change(path dbus.ObjectPath, name string) dbus.Variant {
	c.t.Helper()
	return c.signalOf(path, name).Body[1].(properties)[name]
}

func (c *client) signalOf(path dbus.ObjectPath, name string) *dbus.Signal {
	c.t.Helper()
	for giveUp := time.After(transporttest.Patience); ; {
		select {
		case signal := <-c.signals:
			if signal.Path == path && signal.Name == propertiesInterface+".PropertiesChanged" {
				if _, ok := signal.Body[1].(properties)[name]; ok {
					return signal
				}
			}
		case <-giveUp:
			c.t.Fatalf("%s of %s did not change", name, path)
		}
	}
}

func (c *client) objects() (objects map[dbus.ObjectPath]map[string]properties) {
	c.t.Helper()
	if err := c.must("/", "GetManagedObjects").Store(&objects); err != nil {
		c.t.Fatal(err)
	}
	return objects
}

func (c *client) isHeard(r robot) bool {
	_, heard := c.objects()[r.path()]["org.bluez.Device1"]["RSSI"]
	return heard
}
