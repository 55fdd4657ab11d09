package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/recording/recorder"
	"github.com/isaac-tools/isaac-sim/internal/recording/replay"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const boardSide, hostSide = "board", "host"

var (
	replaySides = []string{boardSide, hostSide}
	// Any flag that is in neither list belongs to the board's side.
	sharedReplayFlags = []string{"as", "profile"}
	hostReplayFlags   = []string{"body", "seed", "trace", "record", "world", "auto-consent"}
)

type replayCommand struct {
	side string

	transports         transportFlags
	board              replay.BoardOptions
	robotID, readyFile string
	duration           durationFlag

	body, world, recordTo string
	seed                  uint64
	trace, autoConsent    bool
}

func newReplayCommand() *cobra.Command {
	r := &replayCommand{}
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Play a recording's board to a live host, or its host into a simulated robot",
		Example: `  isaac-sim replay frames.bin --pty-link /tmp/isaac
  isaac-sim replay frames.bin --broker :1883 --loop
  isaac-sim replay frames.bin --as host --body isaac.yaml --trace`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one recording, such as `isaac-sim replay frames.bin`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return r.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&r.side, "as", boardSide, "the `SIDE` to play: "+suggest.Join(replaySides))
	r.transports.register(cmd)
	flags.StringVar(&r.robotID, "robot-id", "", "the robot id of the MQTT topics, in `HEX` (default: the body hash in HELLO)")
	flags.Float64Var(&r.board.Speed, "speed", 1, "play `X` times as fast")
	flags.BoolVar(&r.board.Loop, "loop", false, "start again at the end")
	flags.Var(&r.duration, "duration", "stop after this long, such as 30s")
	flags.StringVar(&r.readyFile, "ready-file", "", "write the ports and topics to `FILE`, as JSON, once they can be used")
	flags.StringVar(&r.body, "body", "", "with --as host, the simulated robot's body `FILE`")
	flags.StringVar(&r.world, "world", "", "with --as host, the robot's world `FILE` (default: an empty room)")
	flags.BoolVar(&r.autoConsent, "auto-consent", false, "with --as host, press talk for each pairing challenge")
	flags.Uint64Var(&r.seed, "seed", 0, "with --as host, fix all randomness with `N`, in place of a fresh seed")
	flags.BoolVar(&r.trace, "trace", false, "with --as host, print every frame, decoded")
	flags.StringVar(&r.recordTo, "record", "", "with --as host, record the new session to `FILE`")
	return cmd
}

func (r *replayCommand) run(cmd *cobra.Command, path string) error {
	side, err := oneOf("side", r.side, replaySides)
	if err != nil {
		return fmt.Errorf("--as: %w", err)
	}
	if err := refuseOtherSide(cmd, side); err != nil {
		return err
	}
	profile, err := loadProfile(cmd, profilePath(cmd))
	if err != nil {
		return err
	}
	recording, err := replay.Load(path, profile)
	if err != nil {
		return err
	}
	outputs.Protect(path)
	reserveStdout(cmd, r.readyFile, r.recordTo)
	if side == boardSide {
		return r.playBoard(cmd, recording)
	}
	return r.playHost(cmd, recording, profile)
}

func refuseOtherSide(cmd *cobra.Command, side string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		owner := boardSide
		if slices.Contains(hostReplayFlags, flag.Name) {
			owner = hostSide
		}
		if owner != side && !slices.Contains(sharedReplayFlags, flag.Name) {
			err = fmt.Errorf("--%s goes only with --as %s", flag.Name, owner)
		}
	})
	return err
}

func (r *replayCommand) boardOptions() (options replay.BoardOptions, err error) {
	options = r.board
	if inRange := options.Speed >= replay.MinSpeed && options.Speed <= replay.MaxSpeed; !inRange {
		return options, fmt.Errorf("--speed goes from %v to %v", replay.MinSpeed, replay.MaxSpeed)
	}
	if options.RobotID, err = parseHashFlag("robot-id", r.robotID); err != nil {
		return options, err
	}
	options.Transports, err = r.transports.resolve()
	options.Transports = options.Transports.With() // the default, if no flag names one
	return options, err
}

func (r *replayCommand) playBoard(cmd *cobra.Command, recording *replay.Recording) error {
	options, err := r.boardOptions()
	if err != nil {
		return err
	}
	board, err := recording.Board(options)
	if err != nil {
		return err
	}
	warn(cmd, recording.Warnings())
	readyFile, err := fleet.ClaimReadyFile(r.readyFile)
	if err != nil {
		return err
	}
	defer readyFile.Remove()
	ctx, stop := untilInterrupted()
	defer stop()
	ports, err := fleet.OpenPorts(options.Transports, board.Entry)
	if err != nil {
		return broke(err)
	}
	fmt.Fprint(cmd.OutOrStdout(), board.Summary(), ports.Summary())
	if err := readyFile.Write(ports.Ready); err != nil {
		return broke(errors.Join(err, ports.Close()))
	}
	log := logbook.New(cmd.ErrOrStderr())
	defer log.Close()
	ctx, cancel := r.duration.limit(ctx)
	defer cancel()
	return broke(board.Play(ctx, ports, log))
}

func (r *replayCommand) playHost(cmd *cobra.Command, recording *replay.Recording, profile *protocol.Profile) error {
	if r.body == "" {
		return errors.New("--as host needs the robot to play into: --body FILE")
	}
	body, err := loadBody(cmd, r.body, profile)
	if err != nil {
		return err
	}
	host, err := recording.Host()
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("seed") {
		r.seed = freshSeed()
	}
	options := scenario.Options{Profile: profile, Roster: scenario.Roster{Bodies: []*bodies.Body{body}}, Shared: sim.Config{AutoConsent: r.autoConsent}}
	if r.world != "" {
		if options.Shared.World, err = userfiles.World(r.world); err != nil {
			return err
		}
	}
	robots, err := scenario.Unscripted(options)
	if err != nil {
		return err
	}
	config := robots.Robots(r.seed)[0]
	warn(cmd, host.Warnings(&config))
	recordings := recorder.New(false)
	if r.recordTo != "" {
		if err := recordings.Add(r.recordTo, &config); err != nil {
			return err
		}
	}
	ctx, stop := untilInterrupted()
	defer stop()
	return broke(cmp.Or(host.Play(ctx, config, cmd.OutOrStdout(), r.trace), recordings.Close()))
}
