//go:build unix

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/live/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/live/verdicts"
	"github.com/isaac-tools/isaac-sim/internal/suites"
	"github.com/isaac-tools/isaac-sim/scenarios"
)

const (
	onPTY  = " --port {pty}"
	onTCP  = " --tcp {tcp}"
	onMQTT = " --mqtt {mqtt}"
)

func checkName(run verdicts.Run) string {
	return strings.TrimSuffix(run.File[len("host/00-"):], ".yaml")
}

func runSuite(t *testing.T, command string, more ...string) []verdicts.Run {
	t.Helper()
	flags := append([]string{"--suite", "host", "--jobs", "6", "--host-timeout", "8s", "--teleop-cmd", askForTeleop}, more...)
	p := startTest(t, t.TempDir(), append(flags, strings.Fields(command)...)...)
	<-p.exited
	runs := p.runs(min(p.ProcessState.ExitCode(), 1))
	failed := slices.ContainsFunc(runs, func(run verdicts.Run) bool { return run.Status == scenarios.Failed })
	if len(runs) > 1 && failed != (p.ProcessState.ExitCode() == 1) {
		t.Errorf("exit status %d does not match the verdicts", p.ProcessState.ExitCode())
	}
	return runs
}

// grade runs the host suite, and returns the names of its checks by verdict.
// command is what follows the suite's flags, and only the check `failing`, if
// not "", may fail. A surprise in a run that lag would have voided is run again.
func grade(t *testing.T, failing, command string) map[scenarios.Status][]string {
	t.Helper()
	const voidLagMs, retries = 100, 4
	runs := runSuite(t, command)
	for i := range runs {
		surprises := func() bool { return (runs[i].Status == scenarios.Failed) != (checkName(runs[i]) == failing) }
		for try := 0; try < retries && surprises() && runs[i].Timings["lag_ms"].Max > voidLagMs; try++ {
			runs[i] = runSuite(t, command, "--only", runs[i].File)[0]
		}
		if surprises() {
			t.Errorf("%s %s", runs[i].File, runs[i].Status)
		}
	}
	if len(runs) != len(suites.Checks(suites.Host)) {
		t.Errorf("%d checks ran", len(runs))
	}
	checks := map[scenarios.Status][]string{}
	for _, run := range runs {
		checks[run.Status] = append(checks[run.Status], checkName(run))
	}
	return checks
}

func TestCorrectHostsPassTheWholeSuite(t *testing.T) {
	t.Parallel()
	commands := []string{"-- testhost" + onPTY + onMQTT}
	for _, link := range []string{onPTY, onTCP, onMQTT} {
		commands = append(commands, "-- testhost --fussy"+link, "-- isaac-sim host --body {body} --drive left=300"+link)
	}
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			if skipped := grade(t, "", command)[scenarios.Skipped]; skipped != nil {
				t.Errorf("skipped %v", skipped)
			}
		})
	}
}

func TestAHostWithItsOwnBrokerPassesTheWholeSuite(t *testing.T) {
	t.Parallel()
	addr := freeAddress(t)
	if skipped := grade(t, "", "--jobs 1 --mqtt tcp://"+addr+" -- testhost --serve "+addr)[scenarios.Skipped]; skipped != nil {
		t.Errorf("skipped %v", skipped)
	}
}

func TestAHostThatIsNeverInTeleopSkipsTheHashCheck(t *testing.T) {
	t.Parallel()
	if skipped := grade(t, "", "--teleop-cmd= -- isaac-sim host"+onPTY)[scenarios.Skipped]; !slices.Equal(skipped, []string{"wrong-body"}) {
		t.Errorf("skipped %v", skipped)
	}
}

func TestNoCheckIsPassedByChance(t *testing.T) {
	t.Parallel()
	for check, defect := range map[string]defect{
		"07": nacksOnce, "08": nacksOnce, "11": knowsNoSense, "12": misreadsSense, "14": entersTeleopOnce,
	} {
		t.Run(check, func(t *testing.T) {
			t.Parallel()
			run := runSuite(t, "-- testhost --defect "+string(defect)+onPTY, "--only", "host/"+check)[0]
			if run.Status != scenarios.Skipped {
				t.Errorf("%s %s a host that %s", run.File, run.Status, defect)
			}
		})
	}
}

func TestTheExampleHostPassesTheWholeSuite(t *testing.T) {
	t.Parallel()
	script := transporttest.Must(filepath.Abs("../../examples/host.py"))(t)
	command := "--teleop-cmd= -- " + python(t, "python3-serial", "serial") + " " + script + " {pty} {body_hash}"
	if skipped := grade(t, "", command)[scenarios.Skipped]; skipped != nil {
		t.Errorf("skipped %v", skipped)
	}
}

func TestEachDefectFailsJustItsOwnCheck(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		defect      defect
		link, check string
		// unseen are checks that the defect leaves nothing to observe for.
		unseen []string
	}{
		{neverAcknowledges, onPTY, "hello", []string{"hello-53", "ping", "newer", "unplug"}},
		{ignoresMQTT, onPTY + onMQTT, "hello", []string{"nack"}},
		{refuses53, onPTY, "hello-53", nil},
		{refuses55, onTCP, "hello-55", []string{"reboot", "newer"}},
		{acknowledgesOnce, onPTY, "reboot", []string{"resync", "partial", "trailing", "wrong-body", "unplug"}},
		{pingsSlowly, onPTY, "ping", nil},
		{neverNacks, onPTY, "nack", []string{"nack-of-nack", "oversized"}},
		{nacksTwice, onMQTT, "nack", nil},
		{nacksWrongSeq, onTCP, "nack", nil},
		{nacksNacks, onPTY, "nack-of-nack", nil},
		{nacksOversized, onPTY, "oversized", nil},
		{skipsHalfMagic, onPTY, "resync", nil},
		{skipsLength, onTCP, "resync", nil},
		{keepsPartial, onPTY, "partial", nil},
		{ignoresUnknown, onMQTT, "unknown-type", nil},
		{ignoresShort, onTCP, "short", nil},
		{refusesTrailing, onPTY, "trailing", nil},
		{trustsAnyHash, onMQTT, "wrong-body", nil},
		{trustsAnyVersion, onPTY, "newer", nil},
		{refusesNewerOnce, onPTY, "newer", nil},
		{neverComesBack, onPTY, "unplug", nil},
	} {
		t.Run(string(test.defect), func(t *testing.T) {
			t.Parallel()
			checks := grade(t, test.check, "-- testhost --defect "+string(test.defect)+test.link)
			if checks[scenarios.Failed] == nil {
				t.Errorf("no check is called %s", test.check)
			}
			for _, check := range test.unseen {
				if !slices.Contains(checks[scenarios.Skipped], check) {
					t.Errorf("%s was not skipped", check)
				}
			}
		})
	}
}
