package bluez

import (
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/introspect"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestFiltersChooseWhoIsHeard(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	rssi := r.link.device.rssi
	for _, test := range []struct {
		key           string
		passes, stops dbus.Variant
	}{
		{"UUIDs", variant([]string{"180f", strings.ToUpper(protocol.BLEService)}), variant([]string{"180f"})},
		{"Pattern", variant("isaac"), variant("saac")},
		{"Pattern", variant(r.link.Address()[:5]), variant("00:")},
		{"RSSI", variant(rssi - 1), variant(rssi + 1)},
		{"Pathloss", variant(uint16(1 - rssi)), variant(uint16(-1 - rssi))},
		{"Transport", variant("le"), variant("bredr")},
	} {
		for i, value := range []dbus.Variant{test.passes, test.stops} {
			c.must(adapterPath, "SetDiscoveryFilter", properties{test.key: value})
			c.must(adapterPath, "StartDiscovery")
			if heard := c.isHeard(r); heard != (i == 0) {
				t.Errorf("with %s %v, heard is %v", test.key, value, heard)
			}
			c.must(adapterPath, "StopDiscovery")
		}
	}
	for _, filter := range []properties{
		{"Colour": variant("red")}, {"RSSI": variant("-50")}, {"UUIDs": variant([]string{"uart"})}, {"Transport": variant("usb")},
		{"RSSI": variant(int16(-50)), "Pathloss": variant(uint16(50))},
	} {
		c.refused(invalidArguments, adapterPath, "SetDiscoveryFilter", filter)
	}
}

func TestDiscoveryLastsUntilItsLastClientHasGone(t *testing.T) {
	a := startAdapter(t)
	r, first, second := addRobot(t, a, "isaac-0"), dial(t, a), dial(t, a)
	first.must(adapterPath, "StartDiscovery")
	first.refused(inProgress, adapterPath, "StartDiscovery")
	second.refused(failed("No discovery started"), adapterPath, "StopDiscovery")
	second.must(adapterPath, "StartDiscovery")
	first.must(adapterPath, "StopDiscovery")
	if !first.isHeard(r) {
		t.Error("one client ended the other's session")
	}
	second.Close()
	transporttest.Await(t, "the end of discovery", func() bool { return !first.isHeard(r) })
}

func TestOnlyAFreeRobotOnTheAirAdvertises(t *testing.T) {
	a := startAdapter(t)
	free, busy, away, c := addRobot(t, a, "free"), addRobot(t, a, "busy"), addRobot(t, a, "away"), dial(t, a)
	c.must(busy.path(), "Connect")
	away.Hangup()
	c.must(adapterPath, "RemoveDevice", free.path())
	c.refused(doesNotExist, adapterPath, "RemoveDevice", free.path())
	c.must(adapterPath, "StartDiscovery")
	if !c.isHeard(free) || c.isHeard(busy) || c.isHeard(away) {
		t.Errorf("heard: free %v, busy %v, away %v", c.isHeard(free), c.isHeard(busy), c.isHeard(away))
	}
	away.Open("")
	c.change(away.path(), "RSSI")
}

func TestSwitchingTheAdapterOffEndsConnections(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	c.refused(busFailure("PropertyReadOnly", ""), adapterPath, "Set", "org.bluez.Adapter1", "Address", variant("x"))
	c.refused(busFailure("InvalidSignature", ""), adapterPath, "Set", "org.bluez.Adapter1", "Powered", variant("no"))
	c.must(adapterPath, "Set", "org.bluez.Adapter1", "Powered", variant(false))
	if err := r.AwaitDown(1); err != nil {
		t.Error(err)
	}
	c.refused(notReady, r.path(), "Connect")
	c.refused(notReady, adapterPath, "StartDiscovery")
}

func TestIntrospectionLeadsFromTheRootToTheCharacteristics(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.must(r.path(), "Connect")
	var uuids []string
	var walk func(path string)
	walk = func(path string) {
		object := c.Object(busName, dbus.ObjectPath("/"+strings.TrimPrefix(path, "/")))
		node := transporttest.Must(introspect.Call(object))(t)
		if uuid, err := object.GetProperty(node.Interfaces[0].Name + ".UUID"); err == nil {
			uuids = append(uuids, uuid.Value().(string)[:8])
		}
		for _, child := range node.Children {
			walk(path + "/" + child.Name)
		}
	}
	walk("")
	if strings.Join(uuids, " ") != "6e400001 6e400002 6e400003 00002902" {
		t.Errorf("found %v", uuids)
	}
}

func TestARobotThatLeavesIsNotHeardAgain(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	if err := r.link.Close(); err != nil {
		t.Fatal(err)
	}
	c.must(adapterPath, "StartDiscovery")
	for path := range c.objects() {
		if strings.HasPrefix(string(path), string(r.path())) {
			t.Errorf("%s is left", path)
		}
	}
}
