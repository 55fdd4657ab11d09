package bluez

import (
	"maps"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5/introspect"
)

// standardSignals lists each signal's argument types, by interface.
var standardSignals = map[string]map[string][]string{
	propertiesInterface:    {"PropertiesChanged": {"s", "a{sv}", "as"}},
	objectManagerInterface: {"InterfacesAdded": {"o", "a{sa{sv}}"}, "InterfacesRemoved": {"o", "as"}},
}

// introspect describes the object and names its children. node-ble and
// btleplug find devices and characteristics this way.
func (o *object) introspect(c call) {
	node := &introspect.Node{}
	for _, iface := range o.interfaceNames() {
		if iface != "" {
			node.Interfaces = append(node.Interfaces, o.describe(iface))
		}
	}
	children := map[string]bool{}
	for path := range o.adapter.objects {
		if below, ok := strings.CutPrefix(string(path), strings.TrimSuffix(string(o.path), "/")+"/"); ok && below != "" {
			child, _, _ := strings.Cut(below, "/")
			children[child] = true
		}
	}
	for _, child := range slices.Sorted(maps.Keys(children)) {
		node.Children = append(node.Children, introspect.Node{Name: child})
	}
	c.reply(string(introspect.NewIntrospectable(node)))
}

func (o *object) describe(iface string) introspect.Interface {
	described, served := introspect.Interface{Name: iface}, o.methodsOf(iface)
	for _, name := range slices.Sorted(maps.Keys(served)) {
		args := append(arguments("in", served[name].in), arguments("out", strings.Fields(served[name].out))...)
		described.Methods = append(described.Methods, introspect.Method{Name: name, Args: args})
	}
	for _, name := range slices.Sorted(maps.Keys(standardSignals[iface])) {
		described.Signals = append(described.Signals, introspect.Signal{Name: name, Args: arguments("", standardSignals[iface][name])})
	}
	values := o.contents()[iface]
	for _, name := range slices.Sorted(maps.Keys(values)) {
		property := introspect.Property{Name: name, Type: values[name].Signature().String(), Access: "read"}
		if slices.Contains(o.writable, name) {
			property.Access = "readwrite"
		}
		described.Properties = append(described.Properties, property)
	}
	return described
}

func arguments(direction string, types []string) (args []introspect.Arg) {
	for _, signature := range types {
		args = append(args, introspect.Arg{Type: signature, Direction: direction})
	}
	return args
}
