package main

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/live/fleet"
	"github.com/isaac-tools/isaac-sim/internal/live/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
)

// robotFlags say which robots there are.
type robotFlags struct {
	bodies             []string
	count              int
	seed               uint64
	bodyHash           string
	firmware, revision string
	idFile             string
	unregistered       bool
}

// register adds the flags. seedDefault says what happens without --seed.
func (r *robotFlags) register(cmd *cobra.Command, seedDefault string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&r.bodies, "body", nil, "a body `FILE`, or a built-in such as isaac.yaml (repeatable)")
	flags.IntVar(&r.count, "count", 0, "run `N` robots of each body (default 1)")
	flags.Uint64Var(&r.seed, "seed", 0, "fix all randomness with `N`, "+seedDefault)
	flags.StringVar(&r.bodyHash, "body-hash", "", "the body hash that your host expects, in `HEX`")
	flags.StringVar(&r.firmware, "firmware", "", "the primary board's `FIRMWARE`: "+suggest.Join(bodies.Firmwares))
	flags.StringVar(&r.revision, "revision", "", "the boards' protocol `REVISION`, from 1.0 to 1.3")
	flags.StringVar(&r.idFile, "robot-ids", "", "a `FILE` of robot ids for the MQTT topics, one a line")
	flags.BoolVar(&r.unregistered, "unregistered", false, "keep every robot on the MQTT topics of its body hash")
	cmd.MarkFlagsMutuallyExclusive("robot-ids", "unregistered")
}

// scenarioOptions reads what the flags say of the robots. What they leave out is zero.
func (r *robotFlags) scenarioOptions(cmd *cobra.Command, profile *profileFlag) (options scenarios.Options, err error) {
	if cmd.Flags().Changed("count") && (r.count < 1 || r.count > sim.MaxRobots) {
		return options, fmt.Errorf("--count goes from 1 to %d", sim.MaxRobots)
	}
	if options.Profile, err = profile.load(cmd); err != nil {
		return options, err
	}
	if options.Override, err = r.override(); err != nil {
		return options, err
	}
	options.Roster = sim.Roster{Count: r.count, Unregistered: r.unregistered}
	for _, name := range r.bodies {
		body, err := loadBody(cmd, name, options.Profile)
		if err != nil {
			return options, err
		}
		options.Roster.Bodies = append(options.Roster.Bodies, body)
	}
	if r.idFile != "" {
		options.Roster.IDs, err = userfiles.RobotIDs(r.idFile)
	}
	return options, err
}

func (r *robotFlags) override() (override bodies.Override, err error) {
	if r.bodyHash != "" && len(r.bodies) > 1 {
		return override, errors.New("--body-hash fits one body; with several, set sim.body_hash in each file")
	}
	if override.Hash, err = parseBodyHash(r.bodyHash); err != nil {
		return override, err
	}
	var known bool
	if override.Firmware, known = suggest.Match(r.firmware, bodies.Firmwares); !known && r.firmware != "" {
		return override, fmt.Errorf("--firmware: there is no firmware %q; %s", r.firmware, suggest.Fix(r.firmware, bodies.Firmwares))
	}
	if r.revision != "" {
		if override.Revision, err = bodies.ParseRevision(r.revision); err != nil {
			return override, fmt.Errorf("--revision: %w", err)
		}
	}
	return override, nil
}

// parseBodyHash reads --body-hash; nil if it is not given.
func parseBodyHash(text string) (*[32]byte, error) {
	if text == "" {
		return nil, nil
	}
	hash, err := bodies.ParseHash(text)
	if err != nil {
		return nil, fmt.Errorf("--body-hash: %w", err)
	}
	return &hash, nil
}

// freshSeed is short enough to retype.
func freshSeed() uint64 { return uint64(rand.Uint32()) }

// transportFlags say where hosts find the robots.
type transportFlags struct {
	fleet.Transports
	mqtt mqttFlags
}

func (t *transportFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&t.PTY, "pty", false, "give each robot a serial port (the default with no other transport)")
	flags.StringVar(&t.PTYLink, "pty-link", "", "put the serial port at `PATH`; a folder for several robots")
	flags.StringVar(&t.TCP, "tcp", "", "offer the serial byte stream on `ADDR`; further robots take the next ports")
	t.mqtt.register(flags, "connect each robot to the broker at `URL` (tcp:// or ssl://)")
	flags.StringVar(&t.Broker, "broker", "", "run an MQTT broker on `ADDR`, with the robots attached")
}

func (t *transportFlags) resolve() (transports fleet.Transports, err error) {
	transports = t.Transports
	transports.PTY = t.PTY || t.PTYLink != ""
	for _, flag := range [][2]string{{"--tcp", t.TCP}, {"--broker", t.Broker}} {
		if _, err := netaddr.Normalise(flag[1]); flag[1] != "" && err != nil {
			return transports, fmt.Errorf("%s: %w", flag[0], err)
		}
	}
	transports.MQTT, err = t.mqtt.target()
	return transports, err
}
