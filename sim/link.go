package sim

import (
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Link is one way from a robot's primary board to a host.
type Link struct {
	Name      string // in events and traces
	Transport bodies.Transport
}

// The usual links.
var (
	USB  = Link{"usb", bodies.USBSerial}
	MQTT = Link{"mqtt", bodies.WiFiMQTT}
	BLE  = Link{"ble", bodies.BLE}
)

// DefaultLink is USB, or for a body that lacks it MQTT, or else BLE.
func DefaultLink(body *bodies.Body) Link {
	for _, link := range []Link{USB, MQTT, BLE} {
		if body.Boards[0].Has(link.Transport) {
			return link
		}
	}
	return USB
}

// link joins the primary to a host, or to a secondary.
type link struct {
	Link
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
			l.Link = hosts[i]
		} else {
			l.far = i - len(hosts) + 1
			bus := r.config.Body.Boards[l.far].Bus
			l.Name, baud = bus.ID, bus.Baud
		}
		l.toHost = wire{link: l, direction: protocol.ToHost, baud: baud}
		l.toBoard = wire{link: l, direction: protocol.ToBoard, baud: baud}
		if l.dials() {
			l.redial.due = r.config.Epoch + r.config.BootAt
		} else if l.isBLE() {
			l.initRadio()
		}
	}
}

func (l *link) isUART() bool { return l.far > 0 }

// dials reports whether the robot starts the link's sessions, not the host.
func (l *link) dials() bool { return l.Transport == bodies.WiFiMQTT }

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

// deliver hands bytes to whatever is at the end of one direction.
func (l *link) deliver(direction protocol.Direction, data []byte) {
	switch r := l.robot; {
	case direction == protocol.ToBoard && l.isUART():
		r.nodes[l.far].input(0, data)
	case direction == protocol.ToBoard || l.isUART():
		r.nodes[0].input(l.index, data)
	case l.up:
		r.metrics.Counters[metrics.Written]++
		l.showHostBytes(direction, data)
		l.countNotifications(len(data))
		l.emit(Write, data)
	}
}

func (l *link) record(kind EventKind, format string, args ...any) {
	l.robot.record(Event{Kind: kind, Link: l.Name, Text: fmt.Sprintf(format, args...)})
}
