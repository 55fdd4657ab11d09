package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Link connects a robot's primary board to a host.
type Link struct {
	Name      string // in events and traces
	Transport bodies.Transport
}

// These are the usual links, one for each transport.
var (
	USB  = linkOn(bodies.USBSerial)
	MQTT = linkOn(bodies.WiFiMQTT)
	BLE  = linkOn(bodies.BLE)
)

// linkOn returns the usual link on a transport.
func linkOn(transport bodies.Transport) Link { return Link{transport.Kind().Name, transport} }

// DefaultLink returns the link on the first of bodies.Transports that the
// body's primary board has, or USB if it has none.
func DefaultLink(body *bodies.Body) Link {
	if i := slices.IndexFunc(bodies.Transports, body.Boards[0].Has); i >= 0 {
		return linkOn(bodies.Transports[i])
	}
	return USB
}

// link joins the primary to a host, or to a secondary.
type link struct {
	Link
	kind  bodies.LinkKind // the zero value for a UART
	robot *Robot
	index int
	// far is the board at the end away from the host: the primary, or for a
	// UART the secondary.
	far             int
	toHost, toBoard wire
	session
	radio
	waits    hostWaits
	presence presence
	parser   *protocol.Parser // made when first needed
}

func (r *Robot) initLinks() {
	hosts := r.config.Links
	r.links = make([]link, len(hosts)+len(r.config.Body.Boards)-1)
	for i := range r.links {
		l := &r.links[i]
		*l = link{robot: r, index: i, session: session{openSince: r.config.Epoch + r.config.BootAt, redial: redial{due: Never}}}
		baud := 0
		if i < len(hosts) {
			l.Link, l.kind = hosts[i], hosts[i].Transport.Kind()
		} else {
			l.far = i - len(hosts) + 1
			bus := r.config.Body.Boards[l.far].Bus
			l.Name, baud = bus.ID, bus.Baud
		}
		l.toHost = wire{link: l, direction: protocol.ToHost, baud: baud}
		l.toBoard = wire{link: l, direction: protocol.ToBoard, baud: baud, receiver: &r.nodes[l.far]}
		if l.isUART() {
			l.toHost.receiver, l.toHost.port = &r.nodes[0], i
		} else {
			l.toBoard.port = i
		}
		if l.dials() {
			l.redial.due = r.config.Epoch + r.config.BootAt
		} else if l.kind.HasMTU {
			l.initRadio()
		}
	}
}

func (l *link) isUART() bool { return l.far > 0 }

// dials reports whether the robot starts the link's sessions, not the host.
func (l *link) dials() bool { return l.kind.Dials }

func (l *link) wire(direction protocol.Direction) *wire {
	if direction == protocol.ToHost {
		return &l.toHost
	}
	return &l.toBoard
}

func (l *link) nextDue() time.Duration {
	return min(l.toHost.nextDue(), l.toBoard.nextDue(), l.redial.due)
}

func (l *link) runDue() {
	l.toBoard.deliverDue()
	l.toHost.deliverDue()
	if l.redial.due <= l.robot.now {
		l.dial()
	}
}

func (l *link) record(kind EventKind, format string, args ...any) {
	l.robot.record(Event{Kind: kind, Link: l.Name, Text: fmt.Sprintf(format, args...)})
}
