package fleet

import (
	"crypto/rand"
	"fmt"
	"math"
	"net"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/bluez"
	"github.com/isaac-tools/isaac-sim/internal/transport/broker"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/ptyport"
	"github.com/isaac-tools/isaac-sim/internal/transport/tcpport"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Transports are the ways in which every robot of a run is offered.
type Transports struct {
	PTY bool
	// PTYLink is the symlink of one robot, or the folder of several; "" for a
	// private folder.
	PTYLink string
	// TCP is the first robot's address, or "". Later robots take the next ports.
	TCP    string
	MQTT   *mqttclient.Target
	Broker string // the address of the broker inside, or ""
	BLE    bool
}

// These links have names of their own, since a robot may have sim.USB and sim.MQTT too.
var (
	tcpLink    = sim.Link{Name: "tcp", Transport: bodies.USBSerial}
	brokerLink = sim.Link{Name: "broker", Transport: bodies.WiFiMQTT}
)

// Links lists the links that each robot gets.
func (t Transports) Links() (links []sim.Link) {
	if t.PTY {
		links = append(links, sim.USB)
	}
	if t.TCP != "" {
		links = append(links, tcpLink)
	}
	if t.MQTT != nil {
		links = append(links, sim.MQTT)
	}
	if t.Broker != "" {
		links = append(links, brokerLink)
	}
	if t.BLE {
		links = append(links, sim.BLE)
	}
	return links
}

// Exclusive names a flag whose value only one run at a time can use; "" if none.
func (t Transports) Exclusive() string {
	isFixed := func(addr string) bool {
		normal, err := netaddr.Normalise(addr)
		return addr != "" && err == nil && !strings.HasSuffix(normal, ":0")
	}
	switch {
	case t.MQTT != nil: // the runs' robots would share their topics
		return "--mqtt"
	case t.PTYLink != "":
		return "--pty-link"
	case isFixed(t.TCP):
		return "--tcp"
	case isFixed(t.Broker):
		return "--broker"
	}
	return ""
}

// checkFileLimit refuses at once a fleet that would run out of descriptors later.
func (t Transports) checkFileLimit(robots int) error {
	const spare = 32
	each := 0
	// A terminal and the lock on its link; a listener and its host; a connection.
	for _, needs := range []bool{t.PTY, t.PTYLink != "", t.TCP != "", t.TCP != "", t.MQTT != nil} {
		if needs {
			each++
		}
	}
	if limit, needed := netaddr.FileLimit(), uint64(robots*each+spare); limit > 0 && needed > limit {
		return fmt.Errorf("%d robots need about %d file descriptors, and the limit on open files is %d; "+
			"raise it with `ulimit -n %d`, or split the fleet with --shard", robots, needed, limit, needed)
	}
	return nil
}

// openShared opens what serves all robots.
func (f *Fleet) openShared() (err error) {
	t := f.options.Transports
	if t.PTY {
		if f.hub, err = ptyport.NewHub(); err != nil {
			return err
		}
	}
	if t.MQTT != nil {
		// MQTT 3.1.1 promises only ids of up to 23 letters and digits.
		f.clientPrefix, f.Ready.MQTT = "isaac"+rand.Text()[:10], t.MQTT.URL()
	}
	if t.Broker != "" {
		if f.broker, err = broker.Start(t.Broker); err != nil {
			return fmt.Errorf("--broker: %w", err)
		}
		f.Ready.Broker = f.broker.URL()
	}
	if t.BLE {
		if f.adapter, err = bluez.Start(); err != nil {
			return fmt.Errorf("--ble: %w", err)
		}
		f.Ready.BLEBus = f.adapter.BusAddress()
	}
	return nil
}

// open makes one link of the robot at index, and notes in entry where it is.
func (f *Fleet) open(link sim.Link, index int, entry *ReadyRobot) (transport.Link, error) {
	switch link {
	case sim.USB:
		return f.openPTY(entry)
	case tcpLink:
		return f.openTCP(index, entry)
	case sim.BLE:
		device := f.adapter.NewLink(entry.Name)
		entry.BLEAddress = device.Address()
		return device, nil
	}
	entry.Up, entry.Down = protocol.UpTopic(entry.RobotID), protocol.DownTopic(entry.RobotID)
	switch {
	case link != brokerLink:
		return notedLink{mqttclient.New(f.options.Transports.MQTT, f.clientPrefix+strconv.Itoa(index)), &f.dials}, nil
	case f.options.AwaitHost:
		return f.broker.NewWaitingLink(), nil
	}
	return f.broker.NewLink(), nil
}

func (f *Fleet) openPTY(entry *ReadyRobot) (transport.Link, error) {
	name, path := plaintext.FileName(entry.Name), f.options.Transports.PTYLink
	if path != "" && len(f.options.Robots) > 1 {
		path = filepath.Join(path, name)
	}
	port, err := f.hub.NewPort(name, path)
	if err != nil {
		return nil, err
	}
	entry.PTY = port.Path()
	return port, nil
}

func (f *Fleet) openTCP(index int, entry *ReadyRobot) (transport.Link, error) {
	addr, err := nthAddress(f.options.Transports.TCP, index)
	if err != nil {
		return nil, err
	}
	port, err := tcpport.Listen(addr)
	if err != nil {
		return nil, fmt.Errorf("--tcp: %w", err)
	}
	entry.TCP = port.Addr()
	return port, nil
}

// nthAddress is the address n ports after first. Port 0 stays 0.
func nthAddress(first string, n int) (string, error) {
	addr, err := netaddr.Normalise(first)
	if err != nil {
		return "", err
	}
	host, portText, _ := net.SplitHostPort(addr)
	port, _ := strconv.Atoi(portText)
	switch {
	case port == 0:
		return addr, nil
	case port+n > math.MaxUint16:
		return "", fmt.Errorf("--tcp: robots take one port each, from %d up, and ports end at %d", port, math.MaxUint16)
	}
	return net.JoinHostPort(host, strconv.Itoa(port+n)), nil
}
