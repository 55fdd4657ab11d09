package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// robotFlags say which robots there are.
type robotFlags struct {
	bodies                  []string
	count                   int
	seed                    uint64
	bodyHash                string
	firmware, revision      string
	idFile                  string
	unregistered            bool
	world, mic, ramp, shard string
	rate                    float64
	shared                  sim.Config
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
	flags.StringVar(&r.world, "world", "", "a world `FILE`, or a built-in such as maze.yaml (default: an empty room)")
	flags.Float64Var(&r.shared.BatterySpeed, "battery-speed", 1, "run charge and heat `X` times as fast; all else keeps real time")
	flags.BoolVar(&r.shared.AutoConsent, "auto-consent", false, "press talk for each pairing challenge")
	flags.BoolVar(&r.shared.Unprovisioned, "unprovisioned", false, "keep each robot off MQTT until it is provisioned")
	flags.StringVar(&r.mic, "mic", "", "the WAV `FILE` that the microphone hears in each capture; with run, also cpv1:COMMAND for a capture helper")
	flags.BoolVar(&r.shared.Activity, "activity", false, "make robots wander, press buttons and talk on their own")
	flags.StringVar(&r.ramp, "ramp", "", "switch robots on at this `RATE`, such as 100/s")
	flags.StringVar(&r.shard, "shard", "", "run part `I/N` of the fleet, counting from 0")
	flags.Float64Var(&r.rate, "rate", 0, "send SENSE and ENC `HZ` times a second, and no sensor faster (default: the profile's 50)")
	cmd.MarkFlagsMutuallyExclusive("robot-ids", "unregistered")
}

// scenarioOptions reads what the flags say of the robots. What they leave out is zero.
func (r *robotFlags) scenarioOptions(cmd *cobra.Command) (options scenario.Options, err error) {
	if cmd.Flags().Changed("count") && (r.count < 1 || r.count > scenario.MaxRobots) {
		return options, fmt.Errorf("--count goes from 1 to %d", scenario.MaxRobots)
	}
	if isHelper(r.mic) && cmd.Flags().Lookup(micRouteFlag) == nil {
		return options, errors.New("--mic cpv1:COMMAND works only with `isaac-sim run`; give a WAV file here")
	}
	if options.Profile, err = loadProfile(cmd, profilePath(cmd)); err != nil {
		return options, err
	}
	if options.Override, err = r.override(); err != nil {
		return options, err
	}
	options.Roster = scenario.Roster{Count: r.count, Unregistered: r.unregistered}
	if err := cmp.Or(r.readEnvironment(&options), r.readLoad(cmd, &options)); err != nil {
		return options, err
	}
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

func (r *robotFlags) readEnvironment(options *scenario.Options) (err error) {
	options.Shared = r.shared
	if !(r.shared.BatterySpeed >= 1/sim.MaxBatterySpeed && r.shared.BatterySpeed <= sim.MaxBatterySpeed) {
		return fmt.Errorf("--battery-speed goes from %g to %g", 1/sim.MaxBatterySpeed, sim.MaxBatterySpeed)
	}
	if r.world != "" {
		options.Shared.World, err = userfiles.World(r.world)
	}
	if r.mic != "" && !isHelper(r.mic) && err == nil {
		options.Sound, err = userfiles.Sound(r.mic)
	}
	return err
}

// readLoad reads the flags that shape a load test.
func (r *robotFlags) readLoad(cmd *cobra.Command, options *scenario.Options) (err error) {
	if cmd.Flags().Changed("rate") {
		if !(r.rate >= protocol.MinStreamHz && r.rate <= protocol.MaxStreamHz) {
			return fmt.Errorf("--rate goes from %v to %v", protocol.MinStreamHz, protocol.MaxStreamHz)
		}
		limited := *options.Profile
		limited.StreamHz, limited.LimitsRates = r.rate, true
		options.Profile = &limited
	}
	if r.shard != "" {
		index, count, _ := strings.Cut(r.shard, "/")
		shard := &options.Roster.Shard
		shard.Count, _ = strconv.Atoi(count)
		if shard.Index, err = strconv.Atoi(index); err != nil || shard.Index < 0 || shard.Index >= shard.Count {
			return fmt.Errorf("--shard %s: write I/N with I from 0 to N-1, like 0/4", r.shard)
		}
	}
	if r.ramp != "" {
		if options.Roster.Ramp, err = scenario.ParseRamp(r.ramp); err != nil {
			return fmt.Errorf("--ramp: %w", err)
		}
	}
	return nil
}

func (r *robotFlags) override() (override bodies.Override, err error) {
	if r.bodyHash != "" && len(r.bodies) > 1 {
		return override, errors.New("--body-hash fits one body; with several, set sim.body_hash in each file")
	}
	if override.Hash, err = parseHashFlag("body-hash", r.bodyHash); err != nil {
		return override, err
	}
	if r.firmware != "" {
		if override.Firmware, err = oneOf("firmware", r.firmware, bodies.Firmwares); err != nil {
			return override, fmt.Errorf("--firmware: %w", err)
		}
	}
	if r.revision != "" {
		if override.Revision, err = bodies.ParseRevision(r.revision); err != nil {
			return override, fmt.Errorf("--revision: %w", err)
		}
	}
	return override, nil
}

// freshSeed returns a random seed that is short enough to retype.
func freshSeed() uint64 { return uint64(rand.Uint32()) }
