package sim

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// valueList gathers values under one part's name at a time.
type valueList struct {
	values       []*Value
	prefix, form string
}

// of starts the values of a part. form stands for its key in the reference.
func (l *valueList) of(key, form string) { l.prefix, l.form = key+".", form+"." }

func (l *valueList) add(name string, unit Unit, doc string, get func(*Robot) float64) *Value {
	value := &Value{Name: l.prefix + name, Form: l.form + name, Doc: doc, Unit: unit, Get: get}
	l.values = append(l.values, value)
	return value
}

func (l *valueList) flag(name, doc string, get func(*Robot) bool) *Value {
	return l.add(name, Flag, doc, func(r *Robot) float64 { return Truth(get(r)) })
}

// physical adds a value that physics gives as it is.
func (l *valueList) physical(name string, unit Unit, doc string, get func(*physics.Robot) float64) *Value {
	return l.add(name, unit, doc, func(r *Robot) float64 { return get(r.physics) })
}

func (l *valueList) physicalFlag(name, doc string, get func(*physics.Robot) bool) *Value {
	return l.flag(name, doc, func(r *Robot) bool { return get(r.physics) })
}

func (v *Value) settable(low, high float64, set func(*Robot, float64)) {
	v.Settable, v.Min, v.Max, v.set = true, low, high, set
}

// Values lists what can be observed of a robot with this body and these links.
// Where two have one name, the first counts.
func (c *Config) Values() []*Value {
	var l valueList
	l.add("time", Seconds, "Since the run began.", func(r *Robot) float64 { return r.now.Seconds() })
	l.addBoard(0)
	for counter, definition := range metrics.Counters[:metrics.RobotCounters] {
		l.add(definition.Name, Plain, definition.Doc, func(r *Robot) float64 { return float64(r.metrics.Counters[counter]) })
	}
	l.addPower()
	l.addPose()
	l.addChassis(c.World)
	l.addFirmware()
	l.addManualDrive()
	for _, target := range c.faultScope().Targets(faults.Link) {
		if target.On == faults.AllHostLinks {
			l.prefix, l.form = "", ""
			l.flag("all_acknowledged", "HELLO has been acknowledged on every host link.", func(r *Robot) bool {
				return !slices.ContainsFunc(target.Links, func(i int) bool { return !r.links[i].acknowledged })
			})
			l.add("host_links", Plain, "How many links it has to hosts, up or not.", func(*Robot) float64 { return float64(len(target.Links)) })
		} else if board := c.faultScope().FramesOn(target.Links).Board; board > 0 {
			l.of(c.Body.Boards[board].Bus.Key, "LINK")
		} else {
			l.of(target.On, "LINK")
		}
		l.addLinks(target.Links)
		if target.On != faults.AllHostLinks && target.Links[0] < len(c.Links) && c.Links[target.Links[0]].Transport.Kind().HasMTU {
			l.addRadio(target.On, target.Links[0])
		}
	}
	for i, board := range c.Body.Boards {
		l.of(board.Key, "BOARD")
		l.addBoard(i)
	}
	for i := range c.Body.Actuators {
		l.addActuator(i, &c.Body.Actuators[i])
	}
	for i := range c.Body.Sensors {
		l.addSensor(i, &c.Body.Sensors[i])
	}
	return l.values
}

func (l *valueList) addLinks(indexes []int) {
	anyLink := func(test func(*link) bool) func(*Robot) bool {
		return func(r *Robot) bool {
			return slices.ContainsFunc(indexes, func(i int) bool { return test(&r.links[i]) })
		}
	}
	l.flag("connected", "A host has the port open, the MQTT session is up, or the bus is whole.", anyLink(func(l *link) bool {
		return l.up || l.isUART() && !l.muted
	}))
	l.flag("acknowledged", "HELLO has been acknowledged in this session, and since the board's boot.", anyLink(func(l *link) bool {
		far := l.robot.nodes[l.far].board
		return l.acknowledged || l.isUART() && far != nil && far.IsAcknowledged(0)
	}))
}

func (l *valueList) addRadio(name string, index int) {
	l.of(name, name)
	l.add("mtu", Plain, "The MTU of its BLE connections, in bytes.", func(r *Robot) float64 { return float64(r.links[index].mtu) })
	l.add("notifications", Plain, "How many it has sent on BLE.", func(r *Robot) float64 { return float64(r.links[index].notifications) })
}
