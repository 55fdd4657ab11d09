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
