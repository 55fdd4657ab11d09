//go:build unix

package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/supervisor"
	"github.com/isaac-tools/isaac-sim/internal/testrun/suites"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

const (
	onPTY  = " --port {pty}"
	onTCP  = " --tcp {tcp}"
	onMQTT = " --mqtt {mqtt}"
)

// A surprise in a run that this much lag would have voided is run again.
const voidLagMs, retries = 100, 4

// needVirtualClock skips a test where hosts cannot be supervised, except in CI on Linux.
func needVirtualClock(t *testing.T) {
	t.Helper()
	err := supervisor.Check()
	if err != nil && runtime.GOOS == "linux" && os.Getenv("CI") != "" {
		t.Fatalf("CI must allow the virtual clock: %v", err)
	} else if err != nil {
		t.Skipf("this test needs the virtual clock: %v", err)
	}
}

// onBothClocks runs a test once for each clock. The test puts clock before the rest of its command.
func onBothClocks(t *testing.T, name string, test func(t *testing.T, clock string)) {
	t.Helper()
	for _, clock := range []string{"real", "virtual"} {
		t.Run(name+"/"+clock, func(t *testing.T) {
			t.Parallel()
			if clock == "virtual" {
				needVirtualClock(t)
			}
			test(t, "--clock "+clock+" ")
		})
	}
}

func checkName(run report.Run) string {
	return strings.TrimSuffix(run.File[len("host/00-"):], ".yaml")
}

func runSuite(t *testing.T, command string, more ...string) []report.Run {
	t.Helper()
	flags := append([]string{"--suite", "host", "--jobs", "6", "--host-timeout", "8s", "--teleop-cmd", askForTeleop}, more...)
	p := startTest(t, t.TempDir(), append(flags, strings.Fields(command)...)...)
	<-p.exited
	runs := p.runs(min(p.ProcessState.ExitCode(), 1))
	failed := slices.ContainsFunc(runs, func(run report.Run) bool { return run.Status == scenario.Failed })
	if len(runs) > 1 && failed != (p.ProcessState.ExitCode() == 1) {
		t.Errorf("exit status %d does not match the verdicts", p.ProcessState.ExitCode())
	}
	return runs
}

// grade runs the host suite, and returns the names of its checks by verdict.
// command is what follows the suite's flags, and only the check `failing`, if
// not "", may fail.
func grade(t *testing.T, failing, command string) map[scenario.Status][]string {
	t.Helper()
	runs := runSuite(t, command)
	for i := range runs {
		surprises := func() bool { return (runs[i].Status == scenario.Failed) != (checkName(runs[i]) == failing) }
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
	checks := map[scenario.Status][]string{}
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
		onBothClocks(t, command, func(t *testing.T, clock string) {
			if skipped := grade(t, "", clock+command)[scenario.Skipped]; skipped != nil {
				t.Errorf("skipped %v", skipped)
			}
		})
	}
}

func TestAHostWithItsOwnBrokerPassesTheWholeSuite(t *testing.T) {
	t.Parallel()
	// Runs cannot share a broker's address, so each check has its own.
	for _, check := range suites.Checks(suites.Host) {
		onBothClocks(t, check, func(t *testing.T, clock string) {
			addr := freeAddress(t)
			wantVerdict(t, scenario.Passed, check, clock+"--jobs 1 --mqtt tcp://"+addr+" -- testhost --serve "+addr)
		})
	}
}

func TestAHostThatIsNeverInTeleopSkipsTheHashCheck(t *testing.T) {
	t.Parallel()
	if skipped := grade(t, "", "--teleop-cmd= -- isaac-sim host"+onPTY)[scenario.Skipped]; !slices.Equal(skipped, []string{"wrong-body"}) {
		t.Errorf("skipped %v", skipped)
	}
}

// wantVerdict runs the one check whose path starts with check.
func wantVerdict(t *testing.T, want scenario.Status, check, command string) {
	t.Helper()
	run := runSuite(t, command, "--only", check)[0]
	for try := 0; try < retries && run.Status != want && run.Timings["lag_ms"].Max > voidLagMs; try++ {
		run = runSuite(t, command, "--only", check)[0]
	}
	if run.Status != want {
		t.Errorf("%s was %s, not %s", run.File, run.Status, want)
	}
}

// wantVerdicts runs single checks, given by number, against defective hosts.
func wantVerdicts(t *testing.T, want scenario.Status, checksOf map[defect]string) {
	t.Helper()
	for defect, checks := range checksOf {
		for check := range strings.FieldsSeq(checks) {
			onBothClocks(t, string(defect)+"/"+check, func(t *testing.T, clock string) {
				wantVerdict(t, want, "host/"+check, clock+"--host-timeout 4s -- testhost --defect "+string(defect)+onPTY)
			})
		}
	}
}

func TestNoCheckIsPassedByChance(t *testing.T) {
	t.Parallel()
	wantVerdicts(t, scenario.Skipped, map[defect]string{
		nacksOnce: "07 08", knowsNoSense: "11", misreadsSense: "12", refusesEverything: "11 12", entersTeleopOnce: "14",
		acknowledgesOnATimer: "02 03 04 09 10 13 16",
	})
}

func TestAHostThatDoesPartOfADutyFailsItsCheck(t *testing.T) {
	t.Parallel()
	wantVerdicts(t, scenario.Failed, map[defect]string{
		acknowledgesOnATimer: "01", acknowledgesOnOpening: "01 02",
		stopsPinging: "05", pingsUntilAReboot: "05", pingsOnlyWhenSpokenTo: "05", pingsWithNoTime: "05",
		nacksOnce: "06", nacksEverything: "06 07 08", checksHalfTheCRC: "06", actsOnBadFrames: "06",
		nacksNacksLate: "07", hasASmallBuffer: "08", joinsNoPieces: "10",
		refusesWithBothCodes: "11 12", trustsCounts: "12", refusesEverything: "13",
		comparesOneHashByte: "14", comparesHashPrefix: "14", comparesHashSuffix: "14", comparesHashEnds: "14", trustsTheFirstHash: "14",
		refusesOnlyVersion2: "15", pingsUntilAnUnplug: "16", comesBackOnce: "16",
	})
}

func TestTheExampleHostPassesTheWholeSuite(t *testing.T) {
	t.Parallel()
	script := transporttest.Must(filepath.Abs("../examples/host.py"))(t)
	command := "--teleop-cmd= -- " + python(t, "python3-serial", "serial") + " " + script + " {pty} {body_hash}"
	onBothClocks(t, "host.py", func(t *testing.T, clock string) {
		if skipped := grade(t, "", clock+command)[scenario.Skipped]; skipped != nil {
			t.Errorf("skipped %v", skipped)
		}
	})
}

var wholeMatrix = flag.Bool("whole-matrix", false, "give each defective host the whole suite, to see that it fails no other check")

// checkCalled returns the path of the check with a name.
func checkCalled(t *testing.T, name string) string {
	t.Helper()
	checks := suites.Checks(suites.Host)
	at := slices.IndexFunc(checks, func(check string) bool { return checkName(report.Run{File: check}) == name })
	if at < 0 {
		t.Fatalf("no check is called %s", name)
	}
	return checks[at]
}

func TestEachDefectFailsItsOwnCheck(t *testing.T) {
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
		onBothClocks(t, string(test.defect), func(t *testing.T, clock string) {
			command, own := clock+"-- testhost --defect "+string(test.defect)+test.link, checkCalled(t, test.check)
			// Only the whole suite shows what a gate leaves out.
			if !*wholeMatrix && !suites.IsGate(own) {
				wantVerdict(t, scenario.Failed, own, command)
				for _, check := range test.unseen {
					wantVerdict(t, scenario.Skipped, checkCalled(t, check), command)
				}
				return
			}
			checks := grade(t, test.check, command)
			for _, check := range test.unseen {
				if !slices.Contains(checks[scenario.Skipped], check) {
					t.Errorf("%s was not skipped", check)
				}
			}
		})
	}
}
