package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Transports says how hosts can reach the robots of a run.
type Transports struct {
	PTY bool
	// PTYLink is the symlink of one robot, or the folder of several; "" for a
	// private folder.
	PTYLink string
	// TCP is the first robot's address, or "". Later robots take the next ports.
	TCP    string
	MQTT   *mqttclient.Target
	Broker string // the address of the built-in broker, or ""
	BLE    bool
}

// drivers lists every transport, enabled or not, in the order of a robot's links.
func (t *Transports) drivers() []driver {
	return []driver{ptyDriver(t), tcpDriver(t), mqttDriver(t), brokerDriver(t), bleDriver(t)}
}

// driver is all that a run knows about one transport, as Transports configures it.
type driver struct {
	link    sim.Link
	enabled bool
	// descriptors is how many file descriptors each robot needs.
	descriptors int
	// exclusive is a flag whose value only one run at a time can use, or "".
	exclusive string
	// helloHint is logged if HELLO goes unanswered on the link. It may be "".
	helloHint string

	// start opens what the robots share, and notes its address in the fleet's Ready.
	start func(*Fleet) (service, error)

	// The remaining functions may be nil.

	// check fails for a setting that cannot work.
	check func() error
	// checkVirtual fails if the transport cannot run on the virtual clock.
	checkVirtual func() error
	// enableFor enables the transport if one of the names needs it. See Transports.With.
	enableFor func(names []string)
	// describe says how a host reaches a robot.
	describe func(*Ready, *ReadyRobot) description
}

// service is a transport that has been started.
type service struct {
	// open makes the link of the robot at an index, and notes its address in entry.
	open func(index int, entry *ReadyRobot) (transport.Link, error)

	// The remaining fields may be nil.

	shared  io.Closer     // is closed after the links
	dropped func() uint64 // counts the frames that shared has lost
	settle  func()        // waits until hosts can see the robots that have started
}

func (t Transports) enabled() []driver {
	return slices.DeleteFunc(t.drivers(), func(d driver) bool { return !d.enabled })
}

// Links lists the links that each robot gets.
func (t Transports) Links() (links []sim.Link) {
	for _, d := range t.enabled() {
		links = append(links, d.link)
	}
	return links
}

// Check fails for an address that is not valid, or a transport that this machine cannot offer.
func (t Transports) Check() (err error) {
	for _, d := range t.enabled() {
		if d.check != nil {
			err = cmp.Or(err, d.check())
		}
	}
	return err
}

// CheckVirtual fails for a transport that cannot run on the virtual clock. The error is a clause.
func (t Transports) CheckVirtual() (err error) {
	for _, d := range t.enabled() {
		if d.checkVirtual != nil {
			err = cmp.Or(err, d.checkVirtual())
		}
	}
	return err
}

// With adds the transports that the named links and placeholders need. If none
// is enabled even then, it adds a serial port.
func (t Transports) With(names ...string) Transports {
	for _, d := range slices.Backward(t.drivers()) { // the first is the default, so it decides last
		if d.enableFor != nil {
			d.enableFor(names)
		}
	}
	return t
}

// Exclusive names a flag whose value only one run at a time can use, or returns "".
func (t Transports) Exclusive() string {
	flag := mqttDriver(&t).exclusive // it comes first, since no other value of it would help
	for _, d := range t.drivers() {
		flag = cmp.Or(flag, d.exclusive)
	}
	return flag
}

// checkFileLimit refuses at once a fleet that would run out of descriptors later.
func (t Transports) checkFileLimit(robots int) error {
	const spare = 32
	needed := uint64(spare)
	for _, d := range t.enabled() {
		needed += uint64(robots * d.descriptors)
	}
	if limit := netaddr.FileLimit(); limit > 0 && needed > limit {
		return fmt.Errorf("%d robots need about %d file descriptors, and the limit on open files is %d; "+
			"raise it with `ulimit -n %d`, or split the fleet with --shard", robots, needed, limit, needed)
	}
	return nil
}

func (f *Fleet) startTransports() error {
	for _, d := range f.options.Transports.enabled() {
		s, err := d.start(f)
		if err != nil {
			return err
		}
		f.services = append(f.services, s)
	}
	return nil
}

// openLinks opens all the links of the robot at an index, or none.
func (f *Fleet) openLinks(index int, entry *ReadyRobot) (links []transport.Link, err error) {
	for _, s := range f.services {
		link, err := s.open(index, entry)
		if err != nil {
			return nil, errors.Join(err, f.closeLinks(links))
		}
		links = append(links, link)
	}
	return links, nil
}

// sharedDrops counts the frames that were lost outside the robots' own links.
func (f *Fleet) sharedDrops() (frames uint64) {
	for _, s := range f.services {
		if s.dropped != nil {
			frames += s.dropped()
		}
	}
	return frames
}

func (f *Fleet) closeTransports() error {
	err := f.closeLinks(f.links)
	for _, s := range f.services {
		if s.shared != nil {
			err = errors.Join(err, s.shared.Close())
		}
	}
	return err
}

// closeLinks closes links in parallel, since each may wait for its host. Those
// on the virtual clock do not wait, and a host sees them close in order.
func (f *Fleet) closeLinks(links []transport.Link) error {
	errs := make([]error, len(links))
	var closing sync.WaitGroup
	for i, link := range links {
		if f.stepper != nil {
			errs[i] = link.Close()
		} else {
			closing.Go(func() { errs[i] = link.Close() })
		}
	}
	closing.Wait()
	return errors.Join(errs...)
}

// flagError puts the name of a flag before err, unless err is nil.
func flagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", flag, err)
}
