package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Scope is what the names in a fault refer to.
type Scope struct {
	Body    *bodies.Body
	Profile *protocol.Profile
	// HostLinks is the transport of each of the robot's links to a host.
	HostLinks []bodies.Transport
}

// Class is a set of the kinds of thing that a fault can be on.
type Class uint8

// The classes of target.
const (
	Link Class = 1 << iota
	Board
	Sensor
	Actuator
	Cell
)

// Names of targets that are not in the body file.
const (
	AllHostLinks = "host"
	primaryBoard = "primary"
	theCell      = "cell"
)

// String names the classes of the set, such as "a link or a board".
func (c Class) String() string {
	var names []string
	for bit, name := range []string{"a link", "a board", "a sensor", "an actuator", "the cell"} {
		if c&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Targets lists all that a fault can be on, of the given classes.
func (s Scope) Targets(classes Class) []Target {
	var all []Target
	for i, transport := range s.HostLinks {
		if at := slices.IndexFunc(all, func(t Target) bool { return t.On == transport.Kind().Name }); at >= 0 {
			all[at].Links = append(all[at].Links, i)
		} else {
			all = append(all, Target{On: transport.Kind().Name, Class: Link, Links: []int{i}})
		}
	}
	for i, board := range s.Body.Boards {
		all = append(all, Target{On: board.ID, Class: Board, Index: i})
		if i > 0 {
			all = append(all, Target{On: BusName(board.Bus), Class: Link, Links: s.Uplinks(i)})
		}
	}
	for i, part := range s.Body.Sensors {
		all = append(all, Target{On: part.ID, Class: Sensor, Index: i})
	}
	for i, part := range s.Body.Actuators {
		all = append(all, Target{On: part.ID, Class: Actuator, Index: i})
	}
	all = append(all,
		Target{On: AllHostLinks, Class: Link, Links: s.Uplinks(0)}, Target{On: primaryBoard, Class: Board}, Target{On: theCell, Class: Cell})
	return slices.DeleteFunc(all, func(t Target) bool { return t.Class&classes == 0 })
}

// BusName is what faults call a bus: its id, or its key if the id is the name of
// a link to the host.
func BusName(bus bodies.Bus) string {
	if bus.ID == bodies.Identifier(bus.ID) {
		return bus.Key
	}
	return bus.ID
}

// Uplinks lists a board's links towards the host.
func (s Scope) Uplinks(board int) (links []int) {
	if board > 0 {
		return []int{len(s.HostLinks) + board - 1}
	}
	for i := range s.HostLinks {
		links = append(links, i)
	}
	return links
}

// FramesOn is the scope of the frames on a target's links.
func (s Scope) FramesOn(links []int) framespec.Scope {
	scope := framespec.Scope{Body: s.Body, Profile: s.Profile}
	if len(links) > 0 {
		scope.Board = max(0, links[0]-len(s.HostLinks)+1)
	}
	return scope
}

func find(targets []Target, name string) (found Target, names []string, ok bool) {
	for _, target := range targets {
		names = append(names, target.On)
	}
	if !slices.Contains(names, name) {
		name, _ = suggest.Match(name, names)
	}
	if at := slices.Index(names, name); at >= 0 {
		return targets[at], names, true
	}
	return found, names, false
}

// ReadTarget reads the name of something of the given classes. user says what
// needs it, for the error.
func (s Scope) ReadTarget(node *yamlfile.Node, classes Class, user string) (Target, bool) {
	name := node.Str()
	target, names, ok := find(s.Targets(classes), name)
	if ok {
		return target, true
	}
	fix := suggest.Fix(name, names)
	if other, _, ok := find(s.Targets(^classes), name); ok {
		node.Errorf("%s needs %s, and %q is %s; %s", user, classes, name, other.Class, fix)
		return target, false
	}
	for _, link := range bodies.LinkKinds {
		if link.Name == name && classes&Link != 0 {
			fix = fmt.Sprintf("the robot is not on that link here; add \"transport: %s\", or %s", name, fix)
		} else if slices.Contains(link.ShownAs, name) && slices.Contains(names, link.Name) {
			fix = fmt.Sprintf("did you mean %q?", link.Name)
		}
	}
	node.Errorf("%s needs %s, and there is none called %q; %s", user, classes, name, fix)
	return target, false
}

func (s Scope) isBus(link int) bool { return link >= len(s.HostLinks) }
