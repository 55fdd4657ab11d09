package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/testrun"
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
	// A suite's checks choose these, and would otherwise pass without having looked.
	if t.suite != "" && t.robots.firmware+t.robots.revision != "" {
		return errors.New("a suite sets its own firmware and revision; leave out --firmware and --revision")
	}
	return nil
}

// aimAtDevice makes options load scenarios for the real board.
func (t *testCommand) aimAtDevice(cmd *cobra.Command, options *scenario.Options) (err error) {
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
	t.batch.Jobs, d.Profile, d.Timeout = 1, options.Profile, t.hostTimeout.Duration
	options.OnDevice, options.Allowed, options.Links = true, d.Allowed, func([]string) []sim.Link { return []sim.Link{link} }
	if options.Roster.Bodies != nil {
		return options.Roster.Bodies[0].RequireTransport(link.Transport)
	}
	return nil
}

// settleBody takes the real board's body from the scenarios that will be played.
func (t *testCommand) settleBody() error {
	for _, loaded := range t.batch.Trials {
		if loaded.Skip != "" {
			continue
		}
		body := loaded.Robots(0)[0].Body
		if t.device.Body != nil && t.device.Body.Hash != body.Hash {
			return fmt.Errorf("the scenarios are for both %s and %s; say which the board is with --body", t.device.Body.File, body.File)
		}
		t.device.Body = body
	}
	return nil
}

// runOnDevice runs the batch, and leaves the board at rest however that ends.
func (t *testCommand) runOnDevice(ctx context.Context, report func([]report.Outcome)) (mismatches []string, err error) {
	board, err := device.Open(ctx, t.device.Options)
	if err != nil {
		return nil, err
	}
	t.batch.Device = board
	defer func() { err = errors.Join(err, board.Close()) }()
	err = t.batch.Run(ctx, report)
	return board.Mismatches(), err
}

// diagnose prints a real board's mismatches, and returns the outcomes with a
// failure for them. The user's own files are left to judge for themselves,
// unless they came to no pass.
func (t *testCommand) diagnose(cmd *cobra.Command, mismatches []string, outcomes []report.Outcome) []report.Outcome {
	if mismatches == nil {
		return outcomes
	}
	label := "note"
	if t.suite == suites.Board || report.Count(outcomes).Passed == 0 {
		label, outcomes = "FAIL", append(outcomes, testrun.Diagnosis(mismatches))
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s  diagnosis: the board disagrees with the wire profile or the body\n", label)
	for _, mismatch := range mismatches {
		fmt.Fprintln(out, "      -", plaintext.Line(mismatch))
	}
	fmt.Fprintln(out, "      `isaac-sim profile` prints the profile's entries, and --profile FILE overrides them.")
	return outcomes
}
