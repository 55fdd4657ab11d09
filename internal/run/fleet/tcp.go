package fleet

import (
	"cmp"
	"fmt"
	"math"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/tcpport"
	"github.com/isaac-tools/isaac-sim/sim"
)

const freePort = ":0"

func tcpDriver(t *Transports) driver {
	d := listenerDriver("tcp", bodies.USBSerial, t.TCP)
	d.descriptors = 2 // a listener and its host
	d.helloHint, d.describe = portHint, describeTCP
	d.start = func(f *Fleet) (service, error) { return service{open: f.openTCP}, nil }
	d.enableFor = func(names []string) {
		if slices.Contains(names, "tcp") {
			t.TCP = cmp.Or(t.TCP, freePort)
		}
	}
	return d
}

// listenerDriver begins the driver of a transport that listens on addr. Its
// link has the name of its flag, since a robot may have the usual link too.
func listenerDriver(name string, kind bodies.Transport, addr string) driver {
	normal, err := netaddr.Normalise(addr)
	d := driver{link: sim.Link{Name: name, Transport: kind}, enabled: addr != "", check: func() error { return flagError("--"+name, err) }}
	if d.enabled && err == nil && !strings.HasSuffix(normal, freePort) {
		d.exclusive = "--" + name
	}
	return d
}

func (f *Fleet) openTCP(index int, entry *ReadyRobot) (transport.Link, error) {
	addr, err := nthAddress(f.options.Transports.TCP, index)
	if err != nil {
		return nil, err
	}
	var port *tcpport.Port
	if loop := f.options.Loop; loop != nil {
		port, err = tcpport.ListenStepped(loop, addr)
	} else {
		port, err = tcpport.Listen(addr)
	}
	if err != nil {
		return nil, flagError("--tcp", err)
	}
	entry.TCP = port.Addr()
	return port, nil
}

// nthAddress returns the address n ports after first. Port 0 stays 0.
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

func describeTCP(_ *Ready, robot *ReadyRobot) description {
	return description{
		robotRows:    []row{{"tcp", robot.TCP}},
		placeholders: map[string]string{"tcp": robot.TCP},
		advice:       "Connect your host to the TCP port",
		hostArgs:     []string{"--tcp", robot.TCP},
	}
}
