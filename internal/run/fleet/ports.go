package fleet

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// Ports are the transports of one board that is not simulated, such as a replay.
type Ports struct {
	// Links are in the order of Transports.Links. They have not been started.
	Links []transport.Link
	Ready *Ready
	fleet *Fleet
}

// OpenPorts opens the transports of a board that has the name and robot id in entry.
func OpenPorts(transports Transports, entry ReadyRobot) (*Ports, error) {
	f := &Fleet{options: Options{Transports: transports}, Ready: Ready{Robots: []ReadyRobot{entry}}}
	err := f.startTransports()
	if err == nil {
		f.links, err = f.openLinks(0, &f.Ready.Robots[0])
	}
	if err != nil {
		return nil, errors.Join(err, f.closeTransports())
	}
	return &Ports{f.links, &f.Ready, f}, nil
}

// Dropped counts the frames lost to a full queue.
func (p *Ports) Dropped() (dropped uint64) {
	for _, link := range p.Links {
		dropped += link.Dropped()
	}
	return dropped + p.fleet.sharedDrops()
}

// Close closes the links and what they share.
func (p *Ports) Close() error { return p.fleet.closeTransports() }
