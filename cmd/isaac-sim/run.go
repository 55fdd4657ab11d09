package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/keyboard"
	"github.com/isaac-tools/isaac-sim/internal/testrun"
	"github.com/isaac-tools/isaac-sim/internal/web/control"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
)

type runCommand struct {
	profile             *profileFlag
	robots              robotFlags
	transports          transportFlags
	duration            durationFlag
	readyFile, http     string
	trace, awaitHost    bool
	scenario            string
	fittings            fittingFlags
	hostTimeout, maxLag durationFlag
	report              reportFlags
	loaded              *scenarios.Scenario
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
	r.robots.register(cmd, "in place of a fresh seed")
	r.transports.register(cmd)
	cmd.Flags().StringVar(&r.http, "http", "", "serve the dashboard, the control API and /metrics on `ADDR`")
	cmd.Flags().Var(&r.duration, "duration", "stop after this long, such as 30s")
	cmd.Flags().StringVar(&r.readyFile, "ready-file", "", "write the ports and topics to `FILE`, as JSON, once they can be used")
	cmd.Flags().BoolVar(&r.trace, "trace", false, "log every frame, decoded")
	cmd.Flags().BoolVar(&r.awaitHost, "await-host", false, "keep robots off --broker until a client has subscribed to them")
	r.fittings.register(cmd)
	cmd.Flags().StringVar(&r.scenario, "scenario", "", "play the scenario in `FILE` for whichever host connects")
	cmd.Flags().Var(&r.hostTimeout, "host-timeout", "how long a scenario waits for every robot to be acknowledged (default: for ever)")
	r.report.register(cmd)
	r.maxLag.registerMaxLag(cmd.Flags())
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
func (r *runCommand) hostFlags(cmd *cobra.Command, body *bodies.Body) []string {
	args := []string{"--body", body.File}
	if body.File == filepath.ToSlash(r.scenario) { // it stands inside the scenario
		args[1] = body.BaseFile
	}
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

// plan reads and checks everything that the user gave, and opens nothing. The
// run is nil without --scenario.
func (r *runCommand) plan(cmd *cobra.Command) (options fleet.Options, run *scenarios.Run, err error) {
	if len(r.robots.bodies) == 0 && r.scenario == "" {
		return options, nil, fmt.Errorf("name a robot with --body: your own file, or one of %s\nTry `isaac-sim --body isaac.yaml --pty`, or `isaac-sim --help`",
			suggest.Join(bodies.BuiltInNames()))
	}
	wanted, err := r.robots.scenarioOptions(cmd, r.profile)
	if err != nil {
		return options, nil, err
	}
	flags, err := r.transports.resolve()
	if err != nil {
		return options, nil, err
	}
	var source testrun.Source
	if r.scenario != "" {
		if source, err = testrun.Read(r.scenario); err != nil {
			return options, nil, err
		}
	}
	wanted.Host, wanted.HostTimeout = scenarios.AnyHost, r.hostTimeout.Duration
	loaded, err := testrun.Load(source, wanted, flags, nil)
	if err != nil {
		return options, nil, err
	}
	r.loaded = loaded.Scenario
	warn(cmd, loaded.Warnings)
	seed, entropy := freshSeed(), rand.Reader
	if cmd.Flags().Changed("seed") {
		seed, entropy = r.robots.seed, nil
	} else if loaded.HasSeed {
		seed, entropy = loaded.Seed, nil
	}
	options = fleet.Options{Robots: loaded.Robots(seed), Transports: loaded.Transports, AwaitHost: r.awaitHost, Trace: r.trace}
	if r.scenario != "" {
		run = loaded.NewRun(loaded.Plan(seed))
		options.Robots, options.Prepare = run.Configs(), run.Prepare
	}
	for i := range options.Robots {
		options.Robots[i].Entropy = entropy
	}
	return options, run, nil
}

func (r *runCommand) run(cmd *cobra.Command) error {
	options, scenario, err := r.plan(cmd)
	if err != nil {
		return err
	}
	outputs.Protect(r.robots.idFile)
	if err := r.report.check(cmd, runResult); err != nil {
		return err
	}
	defer r.report.output.Close()
	yieldStdout(cmd, r.readyFile, r.fittings.Record, r.fittings.Speaker)
	if err := runResult.begin(r.report.output); err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		// Running robots make next to no garbage, so a tight heap costs no time.
		debug.SetGCPercent(25)
	}
	token := os.Getenv(control.TokenVariable)
	if r.http != "" {
		if err := control.CheckAddress(r.http, token); err != nil {
			return err
		}
	}
	var readyFile *fleet.ReadyFile
	if r.readyFile != "" {
		if readyFile, err = fleet.ClaimReadyFile(r.readyFile); err != nil {
			return err
		}
		defer readyFile.Remove()
	}
	var server *control.Server
	if r.http != "" {
		if server, err = control.Listen(r.http, token); err != nil {
			return broke(err)
		}
		defer server.Close()
		for i := range options.Robots {
			server.Watch(&options.Robots[i])
		}
	}
	newLog := logbook.New
	if r.trace {
		newLog = logbook.NewTrace
	}
	options.Log = newLog(cmd.ErrOrStderr())
	r.fittings.Log = options.Log.Printf
	fitted, err := r.fittings.fit(options.Robots, r.robots.mic)
	if err != nil {
		options.Log.Close()
		return err
	}
	// Until here Ctrl-C must end the process, which may be waiting for the reader of a FIFO.
	interrupted, stop := untilInterrupted()
	defer stop()
	options.Serve = fitted.Serve
	robots, err := fleet.Start(options)
	if err != nil {
		defer options.Log.Close()
		return broke(errors.Join(err, fitted.Close()))
	}
	ended, end := r.duration.limit(interrupted)
	defer end()
	fitted.Start(end)
	if server != nil {
		robots.Ready.HTTP = server.URL()
		server.Serve(control.Run{Fleet: robots, Fit: fitted.Connect, Shard: r.loaded.Roster().Shard})
	}
	fmt.Fprint(cmd.OutOrStdout(), robots.Summary(r.profile.path(), r.hostFlags(cmd, options.Robots[0].Body)))
	if restore := keyboard.Listen(os.Stdin, robots.Each, func(line string) { options.Log.Printf("%s", line) }, end); restore != nil {
		defer restore()
		fmt.Fprintln(cmd.OutOrStdout(), keyboard.Help)
	}
	if readyFile != nil {
		if err = readyFile.Write(&robots.Ready); err != nil {
			end()
		}
	}
	go robots.ShowStatus(ended)
	load := &loadreport.Report{Seeds: []uint64{robots.Ready.Seed}, Settings: loadreport.SettingsOf(r.loaded, r.duration.Duration)}
	if scenario != nil && err == nil {
		load.Scenarios = []report.Run{r.play(ended, cmd, scenario, robots)}
	}
	<-ended.Done()
	if r.duration.Duration > 0 || r.report.isWanted() || scenario != nil {
		load.Failure = robots.WhyNeverConnected()
	}
	if r.report.isWanted() || scenario != nil {
		load.Interrupted = r.whyInterrupted(ended, robots)
	}
	server.Close()
	err = errors.Join(err, robots.Close(), fitted.Close())
	if err != nil && r.report.isWanted() {
		load.Failure = cmp.Or(load.Failure, "the run broke: "+err.Error())
	}
	load.Totals = *robots.Totals()
	if r.trace {
		options.Log.Finish(interrupted)
	} else {
		options.Log.Close()
	}
	verdict := r.conclude(cmd, load)
	return cmp.Or(broke(err), verdict)
}

// conclude prints the summary. Lag voids only a run that something is asked
// of: one robot in a debugger has proved nothing, and failed nothing.
func (r *runCommand) conclude(cmd *cobra.Command, load *loadreport.Report) error {
	if shard := r.loaded.Roster().Shard; shard.Count > 0 {
		load.Shards = []sim.Shard{shard}
	}
	if r.report.isWanted() || r.scenario == "" && cmd.Flags().Changed("max-lag") {
		load.VoidIfLate(r.maxLag.Duration)
	} else if load.Robots > 1 {
		load.VoidIfOverloaded(r.maxLag.Duration)
	}
	// A scenario judges the host at its own end. After that, it may leave before Ctrl-C.
	isJudged := r.report.isWanted() || r.scenario != "" && r.duration.Duration > 0
	return r.report.conclude(cmd, load, isJudged && !r.loaded.JudgesSilence())
}

// whyInterrupted explains a run that ended short of what was asked; "" for any other.
func (r *runCommand) whyInterrupted(ended context.Context, robots *fleet.Fleet) string {
	now, first := robots.Now(), robots.First()
	switch {
	case r.duration.Duration > 0 && !errors.Is(ended.Err(), context.DeadlineExceeded):
		return fmt.Sprintf("it was stopped at %.1f s, before its --duration of %v", now.Seconds(), r.duration.Duration)
	case r.loaded.Roster().Ramp > 0 && now < first[len(first)-1].Config.BootAt:
		return fmt.Sprintf("it ended at %.1f s, before its ramp had switched on every robot", now.Seconds())
	}
	return ""
}

// play runs --scenario, and prints its verdict.
func (r *runCommand) play(ctx context.Context, cmd *cobra.Command, scenario *scenarios.Run, robots *fleet.Fleet) report.Run {
	programs := &testrun.Programs{Placeholders: &testrun.Placeholders{Robots: scenario.Robots(robots.Ready.Seed), Ready: &robots.Ready, ProfileFile: r.profile.path()}}
	defer programs.Close()
	outcome := report.Outcome{Result: scenario.Play(testrun.Stage{Fleet: robots, Context: ctx}, programs)}
	outcome.VoidIfLate(r.maxLag.Duration)
	outcome.Reproduce = commandLine([]string{"run"}, outcome.Seed, repeatedFlags(cmd, r.profile, &r.transports.mqtt), &r.transports.mqtt)
	fmt.Fprint(cmd.OutOrStdout(), report.Text([]report.Outcome{outcome}))
	return outcome.AsRun()
}
