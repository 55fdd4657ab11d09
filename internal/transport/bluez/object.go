package bluez

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	propertiesInterface     = busDriver + ".Properties"
	objectManagerInterface  = busDriver + ".ObjectManager"
	introspectableInterface = busDriver + ".Introspectable"
	peerInterface           = busDriver + ".Peer"
	managedObjectsSignature = "a{oa{sa{sv}}}"
)

var variant = dbus.MakeVariant

type (
	properties = map[string]dbus.Variant
	methods    = map[string]method
)

// method is a D-Bus method. It runs only if the arguments match a signature of in.
type method struct {
	in  []string
	out string
	run func(call)
}

// object has one interface of its own, beside the standard ones.
type object struct {
	adapter    *Adapter
	path       dbus.ObjectPath
	iface      string
	methods    methods
	properties properties
	writable   []string
	afterSet   func() // if not nil, it is called after each Set by a client
}

func (a *Adapter) newObject(path dbus.ObjectPath, iface string, initial properties, own methods) *object {
	return &object{adapter: a, path: path, iface: iface, properties: initial, methods: own}
}

func (a *Adapter) emit(path dbus.ObjectPath, signal string, values ...any) {
	_ = a.conn.Emit(path, signal, values...) // serve notices a lost bus
}

func (o *object) isPublished() bool { return o.adapter.objects[o.path] == o }

func (o *object) publish() {
	if !o.isPublished() {
		o.adapter.objects[o.path] = o
		o.adapter.emit("/", objectManagerInterface+".InterfacesAdded", o.path, o.contents())
	}
}

func (o *object) withdraw() {
	if o.isPublished() {
		delete(o.adapter.objects, o.path)
		o.adapter.emit("/", objectManagerInterface+".InterfacesRemoved", o.path, slices.Sorted(maps.Keys(o.contents())))
	}
}

func (o *object) contents() map[string]properties {
	return map[string]properties{o.iface: o.properties, propertiesInterface: {}, introspectableInterface: {}}
}

func (o *object) is(flag string) bool { return o.properties[flag].Value() == true }

// setFlag sets a boolean property, and signals only if it changed.
func (o *object) setFlag(flag string, on bool) {
	if o.is(flag) != on {
		o.set(flag, variant(on))
	}
}

// set sets a property, and signals even if the value is unchanged.
func (o *object) set(name string, value dbus.Variant) {
	o.properties[name] = value
	o.signalChange(properties{name: value}, []string{})
}

func (o *object) unset(name string) {
	if _, had := o.properties[name]; had {
		delete(o.properties, name)
		o.signalChange(properties{}, []string{name})
	}
}

func (o *object) signalChange(changed properties, invalidated []string) {
	if o.isPublished() {
		o.adapter.emit(o.path, propertiesInterface+".PropertiesChanged", o.iface, changed, invalidated)
	}
}

// interfaceNames starts with the object's own, which a call that names none tries first.
func (o *object) interfaceNames() []string {
	return []string{o.iface, propertiesInterface, introspectableInterface, peerInterface}
}

func (o *object) methodsOf(iface string) methods {
	switch iface {
	case o.iface:
		return o.methods
	case propertiesInterface:
		return methods{
			"Get":    {in: []string{"s", "s"}, out: "v", run: o.onGet},
			"GetAll": {in: []string{"s"}, out: "a{sv}", run: o.onGetAll},
			"Set":    {in: []string{"s", "s", "v"}, run: o.onSet},
		}
	case introspectableInterface:
		return methods{"Introspect": {out: "s", run: o.introspect}}
	}
	return methods{"Ping": {run: func(c call) { c.reply() }}}
}

func (a *Adapter) dispatch(c call) {
	path, _ := c.Headers[dbus.FieldPath].Value().(dbus.ObjectPath)
	wanted, member := c.header(dbus.FieldInterface), c.header(dbus.FieldMember)
	o := a.objects[path]
	if path == "/org" { // a client that walks the tree passes through it
		o = a.newObject(path, "", nil, nil)
	}
	if o == nil {
		c.fail(busFailure("UnknownObject", fmt.Sprintf("there is no object %s", path)))
		return
	}
	for _, iface := range o.interfaceNames() {
		if wanted != "" && wanted != iface {
			continue
		}
		if m, ok := o.methodsOf(iface)[member]; ok && strings.Join(m.in, "") == c.signature() {
			m.run(c)
			return
		}
	}
	c.fail(busFailure("UnknownMethod", fmt.Sprintf("isaac-sim has no method %s.%s(%s) on %s", wanted, member, c.signature(), path)))
}

// findProperty finds the property of a Get or Set, or else fails the call.
func (o *object) findProperty(c call) (name string, ok bool) {
	name = c.Body[1].(string)
	if _, ok = o.properties[name]; !ok || c.Body[0] != o.iface {
		c.fail(busFailure("InvalidArgs", fmt.Sprintf("No such property '%s'", name)))
		return name, false
	}
	return name, true
}

func (o *object) onGet(c call) {
	if name, ok := o.findProperty(c); ok {
		c.reply(o.properties[name])
	}
}

func (o *object) onGetAll(c call) {
	if all, ok := o.contents()[c.Body[0].(string)]; ok {
		c.reply(all)
	} else {
		c.fail(busFailure("InvalidArgs", fmt.Sprintf("No such interface '%s'", c.Body[0])))
	}
}

func (o *object) onSet(c call) {
	name, ok := o.findProperty(c)
	switch value := c.Body[2].(dbus.Variant); {
	case !ok:
	case !slices.Contains(o.writable, name):
		c.fail(busFailure("PropertyReadOnly", fmt.Sprintf("Property '%s' is not writable", name)))
	case value.Signature() != o.properties[name].Signature():
		c.fail(busFailure("InvalidSignature", fmt.Sprintf("Invalid signature for '%s'", name)))
	default:
		if name == "Alias" && value.Value() == "" {
			value = o.properties["Name"]
		}
		if value.Value() != o.properties[name].Value() {
			o.set(name, value)
		}
		if o.afterSet != nil {
			o.afterSet()
		}
		c.reply()
	}
}

// listObjects puts parents first, or bluetoothctl misses their children. A
// slice of pairs is encoded as a dictionary is, and keeps its order.
func (a *Adapter) listObjects(c call) {
	type entry struct {
		Path       dbus.ObjectPath
		Interfaces map[string]properties
	}
	var entries []entry
	for _, path := range slices.Sorted(maps.Keys(a.objects)) {
		if path != "/" {
			entries = append(entries, entry{path, a.objects[path].contents()})
		}
	}
	c.replyAs(dbus.ParseSignatureMust(managedObjectsSignature), entries)
}
