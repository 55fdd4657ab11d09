package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/testrun/device"
	"github.com/isaac-tools/isaac-sim/internal/testrun/suites"
	"github.com/isaac-tools/isaac-sim/sim"
)

// simulationFlags shape simulated robots, and so mean nothing to a real board.
var simulationFlags = []string{
	"count", "robot-ids", "unregistered", "world", "battery-speed", "auto-consent", "unprovisioned", "mic", "activity", "ramp", "shard",
	"pty", "pty-link", "broker", "jobs",
}

// deviceFlags are those of `test` for a real board, beside --tcp and --mqtt.
type deviceFlags struct {
	port, robot string
	device.Options
}

func (d *deviceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&d.port, "port", "", "run against the real board on the serial `DEVICE`; with no host command, --tcp and --mqtt name one too")
	flags.StringVar(&d.robot, "robot", "", "the `ID` of the real board, among several on MQTT")
	flags.StringSliceVar(&d.Allowed, "allow", nil, "let scenarios do `WHAT` to a real board: motion, store or both")
	cmd.MarkFlagsMutuallyExclusive("port", "tcp")
	cmd.MarkFlagsMutuallyExclusive("port", "mqtt")
}

// isOnDevice reports whether the flags name a real board.
func (t *testCommand) isOnDevice() bool {
	return t.batch.Host == nil && t.device.port+t.transports.TCP+t.transports.mqtt.url != ""
}

// checkNoDevice refuses the flags that only a real board has a use for.
func (t *testCommand) checkNoDevice(cmd *cobra.Command) error {
	for _, flag := range []string{"port", "robot", "allow"} {
		if cmd.Flags().Changed(flag) {
			return fmt.Errorf("--%s is for a real board, which --port, --tcp or --mqtt names when there is no host command", flag)
		}
	}
	// A suite's checks choose these, and with other values would pass without checking anything.
	if t.suite != "" && t.robots.firmware+t.robots.revision != "" {
		return errors.New("a suite sets its own firmware and revision; leave out --firmware and --revision")
	}
	return nil
}

// configureDevice makes options load scenarios for the real board.
func (t *testCommand) configureDevice(cmd *cobra.Command, options *scenario.Options) (err error) {
	d, link := &t.device, sim.USB
	if at := slices.IndexFunc(simulationFlags, cmd.Flags().Changed); at >= 0 {
		return fmt.Errorf("--%s is for simulated robots, and here the board is real", simulationFlags[at])
	}
	for _, word := range d.Allowed {
		if scenario.Allowances[word] == "" {
			return fmt.Errorf("--allow %s: %s", word, suggest.Fix(word, slices.Sorted(maps.Keys(scenario.Allowances))))
		}
	}
	if t.transports.mqtt.url != "" {
		link = sim.MQTT
	}
	if len(options.Roster.Bodies) > 1 || link == sim.MQTT && t.transports.TCP != "" {
		return errors.New("a real board has one --body, and one of --port, --tcp and --mqtt")
	}
	where := boardAddress{port: d.port, tcp: t.transports.TCP, mqtt: t.transports.mqtt, robot: d.robot}
	if d.Connection, err = where.connection(); err != nil {
		return err
	}
	if options.Roster.Bodies == nil && t.suite == suites.Board {
		body, err := bodies.Load(nil, suites.DefaultBody, bodies.Options{})
		if err != nil {
			return err
		}
		options.Roster.Bodies = []*bodies.Body{body}
	}
	d.Profile, d.Timeout = options.Profile, t.hostTimeout.Duration
	options.OnDevice, options.Allowed, options.Links = true, d.Allowed, func([]string) []sim.Link { return []sim.Link{link} }
	if options.Roster.Bodies != nil {
		return options.Roster.Bodies[0].RequireTransport(link.Transport)
	}
	return nil
}
