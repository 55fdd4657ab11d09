package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/console/logbook"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/recording/recorder"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/run"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/internal/testrun"
	"github.com/isaac-tools/isaac-sim/internal/testrun/suites"
)

const maxSeeds = 1_000_000

type testCommand struct {
	robots     robotFlags
	transports transportFlags
	device     deviceFlags
	clock      clockFlags
	batch      testrun.Batch

	suite, only                     string
	junit, report                   string
	hostTimeout, maxLag, shrinkTime durationFlag
	trace                           bool
}

func newTestCommand() *cobra.Command {
	t := &testCommand{shrinkTime: durationFlag{2 * time.Minute}, hostTimeout: durationFlag{scenario.DefaultHostTimeout}}
	cmd := &cobra.Command{
		Use:   "test PATH… [-- HOST COMMAND]",
		Short: "Run scenarios: on virtual time, or against your own host or board",
		Long: "Run scenario files, or all those in folders.\n\n" +
			"With no command, the built-in host plays on virtual time. After --, a command is started as the host,\n" +
			"with {pty}, {tcp}, {mqtt} and {body} filled in. Its clock is real, unless --clock virtual puts it on\n" +
			"virtual time too. With no command, --port, --tcp or --mqtt names a real board for the built-in host\n" +
			"to play against.",
		Example: `  isaac-sim test scenarios/
  isaac-sim test unplug.yaml -- ./agent --port {pty}
  isaac-sim test chaos.yaml --clock virtual --seeds 1000 -- python3 agent.py {pty}
  isaac-sim test --suite host -- ./agent --port {pty}
  isaac-sim test --suite board --port /dev/ttyACM0`,
		RunE: t.run,
	}
	cmd.SetFlagErrorFunc(t.explainFlagError)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&t.suite, "suite", "", "run the built-in conformance `SUITE`: "+suggest.Join(suites.Names))
	flags.StringVar(&t.only, "only", "", "run only the scenarios whose path holds `TEXT`")
	t.clock.register(cmd, "virtual, or with a host command real")
	flags.IntVar(&t.batch.Seeds, "seeds", 0, "run each file with `N` seeds, from its own or --seed up")
	flags.IntVar(&t.batch.Jobs, "jobs", 0, "make `N` runs at once (default: one a core, or with a host command 1)")
	flags.StringVar(&t.junit, "junit", "", "write the results to `FILE` as JUnit XML")
	flags.StringVar(&t.report, "report", "", "write the results to `FILE` as JSON")
	flags.StringVar(&t.batch.RecordFolder, "record", "", "write each robot's frames.bin under `DIR`")
	flags.Var(&t.hostTimeout, "host-timeout", "how long the host has to acknowledge every robot, or a real board to speak")
	t.maxLag.registerMaxLag(flags)
	flags.StringVar(&t.batch.Teleop, "teleop-cmd", "", "a shell `LINE` that asks the host for teleop, for --suite host")
	flags.StringVar(&t.batch.FailureFolder, "failures", testrun.DefaultFailureFolder, "write shrunk chaos schedules to `DIR`")
	flags.Var(&t.shrinkTime, "shrink-time", "how long to spend shrinking one chaos schedule")
	flags.BoolVar(&t.trace, "trace", false, "log every frame and event")
	t.robots.register(cmd, "in place of each file's")
	t.transports.register(cmd)
	t.device.register(cmd)
	return cmd
}

func (t *testCommand) sources(paths []string) (sources []testrun.Source, err error) {
	switch {
	case t.suite == "" && len(paths) == 0:
		return nil, errors.New("name scenario files or folders, or a --suite; `isaac-sim example` lists built-in scenarios to try")
	case t.suite != "" && !slices.Contains(suites.Names, t.suite):
		return nil, fmt.Errorf("there is no suite %q; %s", t.suite, suggest.Fix(t.suite, suites.Names))
	case t.suite != "" && len(paths) > 0:
		return nil, fmt.Errorf("--suite takes no files; if %q is your host, put -- before it", paths[0])
	case t.suite == suites.Host && t.batch.Host == nil:
		return nil, errors.New("--suite host grades a host program; name it after --, like `-- ./agent --port {pty}`")
	case t.suite == suites.Board && t.batch.Host != nil:
		return nil, errors.New("--suite board grades a board, with the built-in host; leave out the command")
	}
	for _, check := range suites.Checks(t.suite) {
		sources = append(sources, testrun.Source{
			Path: check, Text: suites.Text(check), BuiltIn: true, Gate: suites.IsGate(check), KnownValid: t.suite == suites.Board,
		})
	}
	if t.suite == "" {
		if sources, err = testrun.Find(paths); err != nil {
			return nil, err
		}
	}
	if sources = slices.DeleteFunc(sources, func(s testrun.Source) bool { return !strings.Contains(s.Path, t.only) }); len(sources) == 0 {
		return nil, fmt.Errorf("no scenario's path holds %q", t.only)
	}
	return sources, nil
}

// load reads every scenario before any is run.
func (t *testCommand) load(cmd *cobra.Command, paths []string) error {
	sources, err := t.sources(paths)
	// Searching a folder reads earlier results too, only to pass over them.
	outputs.ForgetInputs()
	if err != nil {
		return err
	}
	for _, source := range sources {
		outputs.Protect(source.Path)
	}
	outputs.Protect(t.robots.idFile)
	options, err := t.robots.scenarioOptions(cmd)
	if err != nil {
		return err
	}
	transports, err := t.transports.resolve()
	if err != nil {
		return err
	}
	if t.isOnDevice() {
		err = t.configureDevice(cmd, &options)
	} else {
		err = t.checkNoDevice(cmd)
	}
	if err != nil {
		return err
	}
	if options.Clock = t.clock.Clock; options.OnDevice && options.Clock == scenario.VirtualClock {
		return errors.New("a real board cannot run on the virtual clock; leave out --clock virtual")
	}
	options.HostTimeout, options.SkipWithoutHost = t.hostTimeout.Duration, t.suite == suites.Host
	if t.batch.Host != nil {
		options.Host = scenario.HostCommand
		if err := checkHostCommand(cmd, t.batch.Host); err != nil {
			return err
		}
		if flag := transports.Exclusive(); flag != "" && t.batch.Jobs > 1 {
			return fmt.Errorf("runs side by side cannot share what %s names; leave out that or --jobs", flag)
		}
	} else if transports.Links() != nil && !options.OnDevice {
		return errors.New("transport flags are for a host command, after --; on virtual time, a scenario's \"transport\" chooses the link")
	}
	var problems []error
	for _, source := range sources {
		loaded, err := testrun.SkipIfUnfit(testrun.Load(source, options, transports, t.batch.Host))
		t.batch.Scenarios, problems = append(t.batch.Scenarios, loaded), append(problems, err)
		if err == nil {
			warn(cmd, loaded.Warnings)
		}
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	if err := t.checkClock(cmd); err != nil || !options.OnDevice {
		return err
	}
	t.device.Body, err = t.batch.DeviceBody()
	return err
}

// checkClock refuses, before anything runs, what cannot be done on the scenarios' clocks.
func (t *testCommand) checkClock(cmd *cobra.Command) error {
	for _, loaded := range t.batch.Scenarios {
		if !loaded.IsSupervised() {
			continue
		}
		if err := run.CheckVirtual(loaded.Transports, peripherals.Options{}); err != nil {
			return err
		}
	}
	return checkVirtualOnly(cmd, slices.ContainsFunc(t.batch.Scenarios, testrun.Loaded.IsSupervised))
}

// slowTest is how long a test on the real clock takes before the virtual one is suggested.
const slowTest = 10 * time.Second

// clockHint suggests the virtual clock after a slow test of a host, if that clock
// could work and nobody has asked for the real one. It returns "" otherwise.
func (t *testCommand) clockHint(took time.Duration) string {
	if t.batch.Host == nil || took < slowTest {
		return ""
	}
	hint := ""
	for _, loaded := range t.batch.Scenarios {
		if loaded.ChosenClock() == scenario.RealClock || run.CheckVirtual(loaded.Transports, peripherals.Options{}) != nil {
			return ""
		} else if loaded.Clock() == scenario.RealClock {
			hint = fmt.Sprintf("hint: this took %.0f s on the real clock; --clock virtual runs the same host many times faster, and repeatably", took.Seconds())
		}
	}
	return hint
}

func (t *testCommand) prepare(cmd *cobra.Command, args []string) (err error) {
	if err := t.checkMissingDash(cmd); err != nil {
		return err
	}
	b := &t.batch
	if args, b.Host, err = splitAtDash(cmd, args); err != nil {
		return err
	} else if b.Host != nil {
		b.Jobs = cmp.Or(b.Jobs, 1)
	}
	if b.Jobs = cmp.Or(b.Jobs, runtime.GOMAXPROCS(0)); b.Jobs < 1 || b.Jobs > 1024 {
		return errors.New("--jobs goes from 1 to 1024")
	}
	if cmd.Flags().Changed("seeds") && (b.Seeds < 1 || b.Seeds > maxSeeds) {
		return fmt.Errorf("--seeds goes from 1 to %d", maxSeeds)
	}
	if cmd.Flags().Changed("seed") {
		// One seed asks for one run, whatever the file's chaos says.
		b.Seed, b.Seeds = &t.robots.seed, cmp.Or(b.Seeds, 1)
	}
	b.ProfileFile, b.MaxLag, b.ShrinkTime = profilePath(cmd), t.maxLag.Duration, t.shrinkTime.Duration
	b.Date = t.clock.date.Time
	b.Reproduce = t.reproducer(cmd)
	return t.load(cmd, args)
}

func (t *testCommand) run(cmd *cobra.Command, args []string) (err error) {
	if err := t.prepare(cmd, args); err != nil {
		return err
	}
	recordings, err := outputs.ShareFolder(t.batch.RecordFolder, recorder.File)
	if err != nil {
		return err
	}
	defer recordings.Close()
	junitFile, err := outputs.Claim(t.junit, report.JUnitFile)
	if err != nil {
		return err
	}
	defer junitFile.Close()
	jsonFile, err := outputs.Claim(t.report, report.JSONFile)
	if err != nil {
		return err
	}
	defer jsonFile.Close()
	reserveStdout(cmd, t.junit, t.report)
	interrupted, stop := untilInterrupted()
	defer stop()
	if t.trace {
		t.batch.Log = logbook.NewTrace(cmd.ErrOrStderr())
		t.batch.Log.Blocking = !slices.ContainsFunc(t.batch.Scenarios, func(l testrun.Loaded) bool { return l.Clock() == scenario.RealClock })
		defer t.batch.Log.Finish(interrupted)
	}
	var all []report.Outcome
	show := func(outcomes []report.Outcome) {
		fmt.Fprint(cmd.OutOrStdout(), report.Text(outcomes))
		all = append(all, outcomes...)
	}
	var mismatches []string
	began := time.Now()
	if t.device.Body == nil {
		err = t.batch.Run(interrupted, show)
	} else if mismatches, err = t.batch.RunOnDevice(interrupted, t.device.Options, show); mismatches != nil {
		// If any of the user's own scenarios has passed, a mismatch is only a note.
		text, failed := testrun.Diagnose(mismatches, t.suite == suites.Board || report.Count(all).Passed == 0)
		fmt.Fprint(cmd.OutOrStdout(), text)
		all = append(all, failed...)
	}
	tally := report.Count(all)
	if err != nil && tally.Failed+tally.Flaky+tally.Passed == 0 {
		return broke(err)
	}
	fmt.Fprintln(cmd.OutOrStdout(), tally)
	if hint := t.clockHint(time.Since(began)); hint != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), hint)
	}
	if err != nil && exitFor(tally.Status()) == nil {
		return broke(err) // the results would say that all is well
	}
	if err := errors.Join(err, report.Save(junitFile, report.JUnit, all), report.Save(jsonFile, report.JSON, all)); err != nil {
		return broke(err)
	}
	return exitFor(tally.Status())
}

// reproducer returns a function that gives the command to run one scenario again, with the same flags.
func (t *testCommand) reproducer(cmd *cobra.Command) func(path string, seed uint64) string {
	rest := repeatedFlags(cmd, &t.transports.mqtt, "suite", "only", "seeds", "jobs", "junit", "report", "record")
	rest = withHost(rest, t.batch.Host)
	checks := suites.Checks(t.suite)
	return func(path string, seed uint64) string {
		command := []string{"test", path}
		if slices.Contains(checks, path) {
			command = []string{"test", "--suite", t.suite, "--only", path}
		}
		return commandLine(command, seed, rest, &t.transports.mqtt)
	}
}
