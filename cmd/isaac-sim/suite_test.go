//go:build unix

package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/suites"
	"github.com/isaac-tools/isaac-sim/scenarios"
)

const (
	onPTY  = " --port {pty}"
	onTCP  = " --tcp {tcp}"
	onMQTT = " --mqtt {mqtt}"
)

// grade runs the host suite, and returns the names of its checks by verdict.
// command is what follows the suite's flags.
func grade(t *testing.T, status int, command string) map[scenarios.Status][]string {
	t.Helper()
	flags := []string{"--suite", "host", "--jobs", "6", "--host-timeout", "8s", "--teleop-cmd", askForTeleop}
	runs := startTest(t, t.TempDir(), append(flags, strings.Fields(command)...)...).runs(status)
	if len(runs) != len(suites.Checks(suites.Host)) {
		t.Errorf("%d checks ran", len(runs))
	}
	checks := map[scenarios.Status][]string{}
	for _, run := range runs {
		checks[run.Status] = append(checks[run.Status], strings.TrimSuffix(run.File[len("host/00-"):], ".yaml"))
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
			if skipped := grade(t, 0, command)[scenarios.Skipped]; skipped != nil {
				t.Errorf("skipped %v", skipped)
			}
		})
	}
}

func TestAHostWithItsOwnBrokerPassesTheWholeSuite(t *testing.T) {
	t.Parallel()
	addr := freeAddress(t)
	if skipped := grade(t, 0, "--jobs 1 --mqtt tcp://"+addr+" -- testhost --serve "+addr)[scenarios.Skipped]; skipped != nil {
		t.Errorf("skipped %v", skipped)
	}
}

func TestAHostThatIsNeverInTeleopSkipsTheHashCheck(t *testing.T) {
	t.Parallel()
	if skipped := grade(t, 0, "--teleop-cmd= -- isaac-sim host"+onPTY)[scenarios.Skipped]; !slices.Equal(skipped, []string{"wrong-body"}) {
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
		{neverComesBack, onPTY, "unplug", nil},
	} {
		t.Run(string(test.defect), func(t *testing.T) {
			t.Parallel()
			checks := grade(t, 1, "-- testhost --defect "+string(test.defect)+test.link)
			if failed := checks[scenarios.Failed]; !slices.Equal(failed, []string{test.check}) {
				t.Errorf("failed %v, want just %s", failed, test.check)
			}
			for _, check := range test.unseen {
				if !slices.Contains(checks[scenarios.Skipped], check) {
					t.Errorf("%s was not skipped", check)
				}
			}
		})
	}
}
