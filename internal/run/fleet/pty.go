package fleet

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/ptyport"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func ptyDriver(t *Transports) driver {
	d := driver{
		link: sim.USB, enabled: t.PTY, descriptors: 1, helloHint: portHint, start: startPTY, describe: describePTY,
		enableFor: func(names []string) {
			t.PTY = t.PTY || slices.Contains(names, "pty") || slices.Contains(names, sim.USB.Name) && t.TCP == "" || t.Links() == nil
		},
	}
	if t.PTYLink != "" {
		d.descriptors++ // for the lock on the symlink
		d.exclusive = "--pty-link"
	}
	return d
}

func startPTY(f *Fleet) (service, error) {
	hub, err := newHub(f.options.Loop)
	return service{shared: hub, open: func(_ int, entry *ReadyRobot) (transport.Link, error) {
		name, path := plaintext.FileName(entry.Name), f.options.Transports.PTYLink
		if path != "" && len(f.options.Robots) > 1 {
			path = filepath.Join(path, name)
		}
		port, err := hub.NewPort(name, path)
		if err != nil {
			return nil, err
		}
		entry.PTY = port.Path()
		return port, nil
	}}, err
}

func newHub(loop *stepped.Loop) (*ptyport.Hub, error) {
	if loop != nil {
		return ptyport.NewSteppedHub(loop)
	}
	return ptyport.NewHub()
}

func describePTY(_ *Ready, robot *ReadyRobot) description {
	advice := fmt.Sprintf("Open the serial port from your host (%d baud, 8N1)", protocol.Baud)
	if ptyport.Hint != "" {
		advice = ptyport.Hint + "\nOpen the serial port from your host"
	}
	return description{
		robotRows:    []row{{"serial", robot.PTY}},
		placeholders: map[string]string{"pty": robot.PTY},
		advice:       advice,
		hostArgs:     []string{"--port", robot.PTY},
	}
}
