package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
	"github.com/isaac-tools/isaac-sim/internal/run"
	"github.com/isaac-tools/isaac-sim/internal/run/keyboard"
	"github.com/isaac-tools/isaac-sim/internal/testrun"
	"github.com/isaac-tools/isaac-sim/internal/web/control"
)

type runCommand struct {
	robots              robotFlags
	transports          transportFlags
	duration            durationFlag
	readyFile, http     string
	trace, awaitHost    bool
	scenario            string
	peripherals         peripheralFlags
	hostTimeout, maxLag durationFlag
	report              reportFlags
	clock               clockFlags
	speed               speedFlag
	host                []string // the command after --
}

func newRunCommand() *cobra.Command {
	r := &runCommand{speed: 1}
	cmd := &cobra.Command{
		Use:   "run [-- HOST COMMAND]",
		Short: "Run live robots until interrupted (the default command)",
		Example: `  isaac-sim --body isaac.yaml --pty
  isaac-sim --body isaac.yaml --count 500 --mqtt tcp://127.0.0.1:1883
  isaac-sim --body rover.yaml --tcp :7000 --broker :1883 --trace
  isaac-sim run --body isaac.yaml --clock virtual --speed 10 --http :8080 -- ./agent {pty}`,
		Args: refuseArguments,
		RunE: r.run,
	}
	cmd.Flags().SortFlags = false
	r.robots.register(cmd, "in place of a fresh seed")
	r.transports.register(cmd)
	cmd.Flags().StringVar(&r.http, "http", "", "serve the dashboard, the control API and /metrics on `ADDR`")
	cmd.Flags().Var(&r.duration, "duration", "stop after this long, such as 30s")
	r.clock.register(cmd, "real; virtual needs a host command")
	cmd.Flags().Var(&r.speed, "speed", "run the virtual clock at `N` times real time, or max")
	cmd.Flags().StringVar(&r.readyFile, "ready-file", "", "write the ports and topics to `FILE`, as JSON, once they can be used")
	cmd.Flags().BoolVar(&r.trace, "trace", false, "log every frame, decoded")
	cmd.Flags().BoolVar(&r.awaitHost, "await-host", false, "keep robots off --broker until a client has subscribed to them")
	r.peripherals.register(cmd)
	cmd.Flags().StringVar(&r.scenario, "scenario", "", "play the scenario in `FILE` for whichever host connects")
	cmd.Flags().Var(&r.hostTimeout, "host-timeout", "how long a scenario waits for every robot to be acknowledged (default: for ever)")
	r.report.register(cmd)
	r.maxLag.registerMaxLag(cmd.Flags())
	return cmd
}

// refuseArguments says which flag or command a stray word was probably meant for.
func refuseArguments(cmd *cobra.Command, args []string) error {
	args, _, err := splitAtDash(cmd, args)
	if len(args) == 0 {
		return err
	}
	fix := "see `isaac-sim --help`"
	_, builtIn := bodies.BuiltIn(args[0])
	switch closest, isClose := suggest.Closest(args[0], commandNames(cmd)); {
	case isClose:
		fix = fmt.Sprintf("did you mean `isaac-sim %s`?", closest)
	case !builtIn && isProgram(args[0]):
		fix = "a host command goes after --, like `isaac-sim run --body isaac.yaml -- ./agent {pty}`"
	case builtIn || filepath.Ext(args[0]) != "":
		fix = "a body goes after --body"
	case cmd.Flags().Changed("pty"):
		fix = "a serial port's path goes after --pty-link"
	}
	return fmt.Errorf("unexpected %q; %s", args[0], fix)
}

// hostFlags returns the flags of this run that `isaac-sim host` needs too, or
// nil if the run starts its own host.
func (r *runCommand) hostFlags(cmd *cobra.Command, body *bodies.Body) []string {
	if r.host != nil {
		return nil
	}
	args := []string{"--body", body.File}
	if body.File == filepath.ToSlash(r.scenario) { // the body is written inside the scenario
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

// options reads and checks everything that the user gave, and opens nothing.
func (r *runCommand) options(cmd *cobra.Command) (options run.Options, err error) {
	if len(r.robots.bodies) == 0 && r.scenario == "" {
		return options, fmt.Errorf("name a robot with --body: your own file, or one of %s\nTry `isaac-sim --body isaac.yaml --pty`, or `isaac-sim --help`",
			suggest.Join(bodies.BuiltInNames()))
	}
	wanted, err := r.robots.scenarioOptions(cmd)
	if err != nil {
		return options, err
	}
	transports, err := r.transports.resolve()
	if err != nil {
		return options, err
	}
	var source testrun.Source
	if r.scenario != "" {
		if source, err = testrun.Read(r.scenario); err != nil {
			return options, err
		}
	}
	wanted.Host, wanted.Clock, wanted.OpenEnded, wanted.HostTimeout = scenario.AnyHost, r.clock.Clock, true, r.hostTimeout.Duration
	if r.host != nil {
		wanted.Host, err = scenario.HostCommand, checkHostCommand(cmd, r.host)
	} else if wanted.Clock == scenario.VirtualClock {
		err = errors.New("only a host that the run starts can share the virtual clock; name it after --, like `-- ./agent {pty}`, or use --clock real")
	}
	if err != nil {
		return options, err
	}
	loaded, err := testrun.Load(source, wanted, transports, r.host)
	if err != nil {
		return options, err
	}
	warn(cmd, loaded.Warnings)
	seed, entropy := freshSeed(), rand.Reader
	if cmd.Flags().Changed("seed") {
		seed, entropy = r.robots.seed, nil
	} else if loaded.HasSeed {
		seed, entropy = loaded.Seed, nil
	}
	options = run.Options{
		Scenario: loaded.Scenario, Plan: loaded.Plan(seed), Entropy: entropy,
		Commands: run.Commands{Host: r.host, ProfileFile: profilePath(cmd), Date: r.clock.date.Time}, Speed: float64(r.speed),
		Trace: r.trace, Transports: loaded.Transports, AwaitHost: r.awaitHost || r.host != nil, Duration: r.duration.Duration, MaxLag: r.maxLag.Duration,
		HTTP: r.http, Token: os.Getenv(control.TokenVariable), ReadyFile: r.readyFile,
	}
	if options.Peripherals, err = r.peripherals.options(r.robots.mic); err == nil && loaded.IsSupervised() {
		err = run.CheckVirtual(options.Transports, options.Peripherals)
	}
	return options, cmp.Or(err, checkVirtualOnly(cmd, loaded.IsSupervised()))
}

func (r *runCommand) run(cmd *cobra.Command, args []string) error {
	_, r.host, _ = splitAtDash(cmd, args) // refuseArguments has checked them
	options, err := r.options(cmd)
	if err != nil {
		return err
	}
	outputs.Protect(r.robots.idFile)
	if err := r.report.parseThresholds(); err != nil {
		return err
	}
	options.JudgesBursts = r.report.thresholds.JudgeBursts()
	if err := r.report.claim(cmd, loadreport.File); err != nil {
		return err
	}
	defer r.report.output.Close()
	reserveStdout(cmd, r.readyFile, r.peripherals.Record, r.peripherals.Speaker)
	if os.Getenv("GOGC") == "" {
		// Running robots make next to no garbage, so a tight heap costs no time.
		debug.SetGCPercent(25)
	}
	if r.trace {
		options.Log = logbook.NewTrace(cmd.ErrOrStderr())
		options.Log.Blocking = options.Scenario.IsSupervised()
	} else {
		options.Log = logbook.New(cmd.ErrOrStderr())
	}
	options.Peripherals.Log = options.Log.Printf
	load, err := r.live(cmd, options)
	if load == nil {
		return err
	}
	// Lag voids only a run that is judged, so that one robot may be stopped in a debugger.
	if r.report.isWanted() || r.scenario == "" && cmd.Flags().Changed("max-lag") {
		load.VoidIfLate(r.maxLag.Duration)
	} else if load.Robots > 1 {
		load.VoidIfOverloaded(r.maxLag.Duration)
	}
	// A scenario judges the host at its own end. After that, it may leave before Ctrl-C.
	needsHosts := r.report.isWanted() || r.scenario != "" && r.duration.Duration > 0
	verdict := r.report.conclude(cmd, load, needsHosts && !options.Scenario.JudgesSilence())
	return cmp.Or(err, verdict)
}

// live shows a run to the user until it ends, and closes the log. The report
// is nil if the run could not be made.
func (r *runCommand) live(cmd *cobra.Command, options run.Options) (*loadreport.Report, error) {
	log, out := options.Log, cmd.OutOrStdout()
	closeLog, restoreTerminal := log.Close, func() {}
	defer func() {
		closeLog()
		restoreTerminal()
	}()
	current, err := run.New(options)
	if _, cannotListen := errors.AsType[control.ListenError](err); cannotListen {
		return nil, broke(err)
	} else if err != nil {
		return nil, err
	}
	// Until here Ctrl-C must end the process, which may be waiting for the reader of a FIFO.
	interrupted, stop := untilInterrupted()
	defer stop()
	if err := current.Start(interrupted); err != nil {
		return nil, broke(errors.Join(err, current.Close()))
	}
	robots := current.Fleet
	fmt.Fprint(out, robots.Summary(profilePath(cmd), r.hostFlags(cmd, robots.First()[0].Config.Body)))
	if restore := keyboard.Listen(os.Stdin, robots.Each, func(line string) { log.Printf("%s", line) }, current.Stop); restore != nil {
		restoreTerminal = restore
		fmt.Fprintln(out, keyboard.Help)
	}
	var played []report.Run
	if current.Announce() && options.Scenario.IsScripted() {
		outcome, err := current.Play()
		if err != nil {
			return nil, broke(errors.Join(err, current.Close()))
		}
		outcome.Reproduce = commandLine([]string{"run"}, outcome.Seed, withHost(repeatedFlags(cmd, &r.transports.mqtt), r.host), &r.transports.mqtt)
		fmt.Fprint(out, report.Text([]report.Outcome{outcome}))
		played = append(played, outcome.AsRun())
	}
	load, err := current.Wait(r.report.isWanted())
	if load != nil {
		load.Scenarios = played
	}
	if r.trace {
		log.Finish(interrupted)
		closeLog = func() {}
	}
	return load, broke(err)
}
