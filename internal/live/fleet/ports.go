package fleet

import (
	"errors"
	"fmt"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/live/transport"
	"github.com/isaac-tools/isaac-sim/internal/plaintext"
)

// Ports are the transports of one board that is not simulated, such as a replay.
type Ports struct {
	// Links are in the order of Transports.Links. They have not been started.
	Links []transport.Link
	Ready *Ready
	fleet *Fleet
}

// OpenPorts opens them for the name and robot id in entry.
func OpenPorts(transports Transports, entry ReadyRobot) (*Ports, error) {
	f := &Fleet{options: Options{Transports: transports}, Ready: Ready{Robots: []ReadyRobot{entry}}}
	if err := f.openShared(); err != nil {
		return nil, errors.Join(err, f.closeTransports())
	}
	for _, link := range transports.Links() {
		opened, err := f.open(link, 0, &f.Ready.Robots[0])
		if err != nil {
			return nil, errors.Join(err, f.closeTransports())
		}
		f.links = append(f.links, opened)
	}
	return &Ports{f.links, &f.Ready, f}, nil
}

// Summary says where the ports are.
func (p *Ports) Summary() string {
	var text strings.Builder
	robot := p.Ready.Robots[0]
	for _, row := range [][2]string{
		{"serial", robot.PTY}, {"tcp", robot.TCP}, {"mqtt up", robot.Up}, {"mqtt down", robot.Down},
		{"broker", p.Ready.Broker}, {"dialling", p.Ready.MQTT}, {"ble", robot.BLEAddress}, {"ble bus", p.Ready.BLEBus},
	} {
		if row[1] != "" {
			fmt.Fprintf(&text, "  %-10s %s\n", row[0], plaintext.Line(row[1]))
		}
	}
	return text.String()
}

// Dropped counts the frames lost to a full queue.
func (p *Ports) Dropped() (dropped uint64) {
	for _, link := range p.Links {
		dropped += link.Dropped()
	}
	if p.fleet.broker != nil {
		dropped += p.fleet.broker.Dropped()
	}
	return dropped
}

// Close leaves nothing behind.
func (p *Ports) Close() error { return p.fleet.closeTransports() }
