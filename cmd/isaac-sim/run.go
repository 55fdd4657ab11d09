package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/live/fleet"
	"github.com/isaac-tools/isaac-sim/internal/live/logbook"
	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/sim"
)

type runCommand struct {
	profile    *profileFlag
	robots     robotFlags
	transports transportFlags
	duration   durationFlag
	readyFile  string
	trace      bool
}

func newRunCommand(profile *profileFlag) *cobra.Command {
	r := &runCommand{profile: profile}
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run live robots until interrupted (the default command)",
		Example: `  isaac-sim --body isaac.yaml --pty
  isaac-sim --body isaac.yaml --count 500 --mqtt tcp://127.0.0.1:1883
  isaac-sim --body rover.yaml --tcp :7000 --broker :1883 --trace`,
		Args: refuseArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return r.run(cmd) },
	}
	cmd.Flags().SortFlags = false
	r.robots.register(cmd)
	r.transports.register(cmd)
	cmd.Flags().Var(&r.duration, "duration", "stop after this long, such as 30s")
	cmd.Flags().StringVar(&r.readyFile, "ready-file", "", "write the ports and topics to `FILE`, as JSON, once they can be used")
	cmd.Flags().BoolVar(&r.trace, "trace", false, "log every frame, decoded")
	return cmd
}

// refuseArguments says which flag or command a stray word was probably meant for.
func refuseArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var commands []string
	for _, command := range cmd.Commands() {
		commands = append(commands, command.Name())
	}
	fix := "see `isaac-sim --help`"
	_, builtIn := bodies.BuiltIn(args[0])
	if closest, ok := suggest.Closest(args[0], commands); ok {
		fix = fmt.Sprintf("did you mean `isaac-sim %s`?", closest)
	} else if builtIn || filepath.Ext(args[0]) != "" {
		fix = "a body goes after --body"
	} else if cmd.Flags().Changed("pty") {
		fix = "a serial port's path goes after --pty-link"
	}
	return fmt.Errorf("unexpected %q; %s", args[0], fix)
}

// hostFlags are the flags of this run that `isaac-sim host` needs too.
func (r *runCommand) hostFlags(cmd *cobra.Command) []string {
	args := []string{"--body", r.robots.bodies[0]}
	shared := []string{"body-hash", "profile"}
	if !r.transports.PTY && r.transports.PTYLink+r.transports.TCP+r.transports.Broker == "" {
		shared = append(shared, "mqtt-ca", "mqtt-user")
	}
	for _, name := range shared {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			args = append(args, "--"+name, flag.Value.String())
		}
	}
	return args
}

// options reads and checks everything that the user gave, and opens nothing.
func (r *runCommand) options(cmd *cobra.Command) (options fleet.Options, err error) {
	if len(r.robots.bodies) == 0 {
		return options, fmt.Errorf("name a robot with --body: your own file, or one of %s\nTry `isaac-sim --body isaac.yaml --pty`, or `isaac-sim --help`",
			suggest.Join(bodies.BuiltInNames()))
	}
	profile, err := r.profile.load(cmd)
	if err != nil {
		return options, err
	}
	roster, err := r.robots.roster(cmd, profile)
	if err != nil {
		return options, err
	}
	if options.Transports, err = r.transports.resolve(); err != nil {
		return options, err
	}
	options.Transports.PTY = options.Transports.PTY || options.Transports.Links() == nil
	links := options.Transports.Links()
	for _, body := range roster.Bodies {
		if err := sim.CheckLinks(body, links); err != nil {
			return options, err
		}
	}
	options.Trace = r.trace
	options.Robots, err = roster.Configs(sim.Config{Profile: profile, Links: links, Seed: r.robots.seedOrFresh(cmd)})
	return options, err
}

func (r *runCommand) run(cmd *cobra.Command) error {
	options, err := r.options(cmd)
	if err != nil {
		return err
	}
	interrupted, stop := untilInterrupted()
	defer stop()
	var readyFile *fleet.ReadyFile
	if r.readyFile != "" {
		if readyFile, err = fleet.ClaimReadyFile(r.readyFile); err != nil {
			return err
		}
		defer readyFile.Remove()
	}
	options.Log = logbook.New(cmd.ErrOrStderr())
	defer options.Log.Close()
	robots, err := fleet.Start(options)
	if err != nil {
		return broke(err)
	}
	started := time.Now()
	ended, cancel := r.duration.limit(interrupted)
	defer cancel()
	fmt.Fprint(cmd.OutOrStdout(), robots.Summary(r.profile.path(), r.hostFlags(cmd)))
	if readyFile != nil {
		if err := readyFile.Write(&robots.Ready); err != nil {
			return broke(errors.Join(err, robots.Close()))
		}
	}
	<-ended.Done()
	elapsed := time.Since(started)
	err = robots.Close()
	options.Log.Printf("stopped after %.1f s: %s", elapsed.Seconds(), robots.Stats())
	return broke(err)
}
