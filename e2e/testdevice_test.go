//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// standIn starts a second simulator as the board, and returns the flags that name it.
func standIn(t *testing.T, link, body string, flags ...string) (*process, []string) {
	t.Helper()
	serve := map[string][]string{"--port": {"--pty"}, "--tcp": {"--tcp", ":0"}, "--mqtt": {"--broker", ":0"}}[link]
	board, ready := simulator(t, slices.Concat([]string{"--body", body, "--max-lag", "1 min"}, serve, flags)...)
	where := map[string]string{"--port": ready.Robots[0].PTY, "--tcp": ready.Robots[0].TCP, "--mqtt": ready.Broker}[link]
	return board, []string{link, where, "--body", body}
}

func startBoardSuite(t *testing.T, where []string, flags ...string) *process {
	t.Helper()
	return startTest(t, t.TempDir(), slices.Concat([]string{"--suite", "board"}, where, flags)...)
}

// wantChecks fails unless the suite's checks with these numbers have a status.
func wantChecks(t *testing.T, runs []report.Run, status scenario.Status, numbers string) {
	t.Helper()
	for number := range strings.FieldsSeq(numbers) {
		if !slices.ContainsFunc(runs, func(run report.Run) bool {
			return strings.HasPrefix(run.File, "board/"+number) && run.Status == status
		}) {
			t.Errorf("check %s was not %s", number, status)
		}
	}
}

func TestASecondSimulatorPassesTheBoardSuite(t *testing.T) {
	t.Parallel()
	const always = "01 02 04 05 08 10 13 14 15 17 18 20 21 22 28 29 30 33 34 37 44 57 "
	for body, own := range map[string]string{"isaac": "24 39 40 41 ", "rover": "23 43 53 54 56 "} {
		for link, onLink := range map[string]string{"--port": "11 12", "--mqtt": "49"} {
			t.Run(body+link, func(t *testing.T) {
				t.Parallel()
				_, where := standIn(t, link, body)
				runs := startBoardSuite(t, where, "--allow", "motion,store").runs(0)
				wantChecks(t, runs, scenario.Passed, always+own+onLink)
				wantChecks(t, runs, scenario.Skipped, "03 16 32 42 45 51")
			})
		}
	}
}

func TestTheBoardSuiteNamesAMismatch(t *testing.T) {
	t.Parallel()
	scrambled := string(transporttest.Must(os.ReadFile("../protocol/testdata/scrambled.yaml"))(t))
	const narrowENC = "layouts: {ENC: [u32 t_ms, u8 count, {entries: [u8 actuator_idx, i16 ticks]}]}"
	for name, test := range map[string]struct{ link, body, profile, only, want string }{
		"HELLO's id": {"--port", "isaac", "types: {HELLO: 0x81}", "",
			`^the board sends type 0x81 \(55 bytes, at link-up\), which the profile does not know; no HELLO \(0x01\) was seen: see types.HELLO$`},
		"PING's id":     {"--mqtt", "rover", "types: {PING: 0x83}", "stated", `^the board answers PING \(0x03\) with ERR 1: see types.PING$`},
		"PONG's id":     {"--port", "rover", "types: {PONG: 0x83}", "13", `^the board sends type 0x83 .* no PONG \(0x04\) was seen: see types.PONG$`},
		"CMD_STOP's id": {"--port", "rover", "types: {CMD_STOP: 0x83}", "/2", `^the board answers CMD_STOP \(0x11\) with ERR 1: see types.CMD_STOP$`},
		"a shorter ENC": {"--mqtt", "isaac", narrowENC, "57", `^ENC payloads are 11 bytes where the layout needs 15: see layouts.ENC$`},
		"a wider NACK":  {"--port", "rover", "layouts: {NACK: [u16 seq]}", "10", `^NACK payloads are 2 bytes where the layout needs 1: see layouts.NACK$`},
		"a wider mode":  {"--port", "isaac", "layouts: {CMD_MODE: [u32 mode]}", "13", `^the board answers CMD_MODE \(0x12\) with ERR 2: see layouts.CMD_MODE$`},
		"an ERR code":   {"--mqtt", "rover", "errors: {BAD_INDEX: 9}", "22", `CMD_ACTUATOR \(0x10\) with ERR 9, a code that the profile does not know: see errors$`},
		"everything":    {"--port", "isaac", scrambled, "", `(?s)type 0x81 .*types.HELLO.*layouts.ENC`},
		"all on MQTT":   {"--mqtt", "rover", scrambled, "", `layouts.SENSE`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, where := standIn(t, test.link, test.body, "--profile", fileWith(t, "it.yaml", test.profile))
			suite := startBoardSuite(t, where, "--only", test.only, "--allow", "motion")
			runs := suite.runs(1)
			diagnosis := runs[len(runs)-1].Failure
			if diagnosis == nil || !regexp.MustCompile(test.want).MatchString(diagnosis.Actual) {
				t.Fatalf("the diagnosis is %+v", diagnosis)
			}
			suite.await(`FAIL  diagnosis.*\n +- ` + regexp.QuoteMeta(strings.Split(diagnosis.Actual, "\n")[0]))
			for _, run := range runs {
				if strings.Contains(run.Reason, "\n") {
					t.Errorf("%s has more than one reason: %q", run.File, run.Reason)
				}
			}
		})
	}
}

// typesReceived stops a board that has --trace, and lists the frames that hosts sent it.
func typesReceived(board *process) (types []string) {
	board.signal(syscall.SIGINT)
	<-board.exited
	for _, match := range regexp.MustCompile(`(?:usb|mqtt|broker) <- (\S*)`).FindAllStringSubmatch(board.text(), -1) {
		types = append(types, match[1])
	}
	return types
}

func TestABoardThatDoesNotFitTheProfileGetsNoCommand(t *testing.T) {
	t.Parallel()
	scrambled := string(transporttest.Must(os.ReadFile("../protocol/testdata/scrambled.yaml"))(t))
	const streamsLate = `{start: boot, faults: [{on: host, do: drop, type: [SENSE, ENC]}], steps: [expect: {that: acknowledged, within: 1 min}, clear: drop, wait: 1 min]}`
	for name, test := range map[string]struct {
		link, profile, scenario string
		harmless                []string
	}{
		"everything":                  {link: "--port", profile: scrambled},
		"everything, on MQTT":         {link: "--mqtt", profile: scrambled},
		"one stream's id":             {link: "--port", profile: "types: {ENC: 0x90}"},
		"one stream's layout":         {link: "--mqtt", profile: "sense_kinds: {3: {type: f64, count: 6}}"},
		"only HELLO":                  {link: "--port", profile: "types: {HELLO: 0x81}"},
		"a stream that awaits a host": {"--port", "types: {ENC: 0x90}", streamsLate, []string{"HELLO_ACK", "PING"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := []string{"--profile", fileWith(t, "profile.yaml", test.profile), "--trace"}
			if test.scenario != "" {
				flags = append(flags, "--scenario", fileWith(t, "it.yaml", test.scenario))
			}
			board, where := standIn(t, test.link, "isaac", flags...)
			wantChecks(t, startBoardSuite(t, where, "--allow", "motion,store").runs(1), scenario.Skipped, "10 17 57")
			sent := slices.DeleteFunc(typesReceived(board), func(name string) bool { return slices.Contains(test.harmless, name) })
			if len(sent) > 0 {
				t.Errorf("the board was sent %d frames, the first a %s", len(sent), sent[0])
			}
		})
	}
}

func TestAfterALateMisfitABoardIsOnlyStoppedAndOnlyIfItMayMove(t *testing.T) {
	t.Parallel()
	const misfit = "send: CAL_GET, wait: 1 min"
	for steps, want := range map[string][]string{
		misfit: {"CAL_GET"},
		"send: {type: CMD_MODE, mode: calibrate}, drive: {left: 300}, " + misfit: {"CAL_GET", "CMD_STOP", "CMD_MODE"},
	} {
		t.Run(steps, func(t *testing.T) {
			t.Parallel()
			board, where := standIn(t, "--port", "isaac", "--profile", fileWith(t, "profile.yaml", "types: {CAL_DATA: 0x90}"), "--trace")
			startScenario(t, "steps: ["+steps+"]", append(where, "--allow", "motion")...).runs(1)
			sent := slices.DeleteFunc(typesReceived(board), func(name string) bool { return name == "PING" })
			// A command is repeated until it is confirmed.
			if last := slices.Compact(sent[max(0, slices.Index(sent, "CAL_GET")):]); !slices.Equal(last, want) {
				t.Errorf("the last frames were %v, want %v", last, want)
			}
		})
	}
}

// storedIn returns the bytes of every file in a state folder.
func storedIn(t *testing.T, folder string) (stored string) {
	t.Helper()
	for _, path := range transporttest.Must(filepath.Glob(filepath.Join(folder, "*.state")))(t) {
		stored += string(transporttest.Must(os.ReadFile(path))(t))
	}
	return stored
}

func TestNothingMovesOrIsStoredUnlessAllowed(t *testing.T) {
	t.Parallel()
	// The board has a skill that drives as soon as it starts, and consents to any pairing.
	state := t.TempDir()
	first, where := standIn(t, "--port", "isaac", "--state", state)
	load := "{steps: [skill: {rules: [{on: {after_ms: 0}, do: [drive: {left: 500}]}]}, expect: {frame: {type: SKILL_STATUS, state: loaded}, within: 20s}]}"
	startScenario(t, load, append(where, "--allow", "store")...).runs(0)
	first.signal(syscall.SIGINT)
	first.wantExit(0)
	before := storedIn(t, state)
	if !strings.Contains(before, "after_ms") {
		t.Fatal("--allow store did not store the skill")
	}

	still := fileWith(t, "it.yaml", `{start: boot, always: [mode == "idle", left.command == 0, neck.command == 0, skill.state == "loaded", not paired, not provisioned]}`)
	board, where := standIn(t, "--port", "isaac", "--state", state, "--auto-consent", "--scenario", still)
	wantChecks(t, startBoardSuite(t, where).runs(0), scenario.Skipped, "17 18 20 22 34 37 41")
	var files []string
	for i, steps := range []string{
		"send: {type: CMD_MODE, mode: skill}", "drive: {left: 500}", "calibrate: {display: {rotation: 90}}", "skill: wander", "send: PAIR_CHALLENGE",
		"send: {type: PROVISION, cbor: {ssid: a, api_base: b}}", "send: {id: 0x12, payload: '02'}",
		"fault: {on: usb, do: inject, frame: {type: CMD_MODE, mode: skill}}",
		"fault: {on: usb, do: split, dir: to_board}, send: {type: CMD_MODE, mode: skill}, wait: 20s",
	} {
		files = append(files, fmt.Sprintf("%d.yaml", i), "steps: ["+steps+"]")
	}
	for _, run := range startTest(t, folderWith(t, files...), append(where, ".")...).runs(1) {
		if run.Status != scenario.Skipped || !strings.Contains(run.Reason, "pass --allow") {
			t.Errorf("%s was %s: %s", run.File, run.Status, run.Reason)
		}
	}
	board.signal(syscall.SIGINT)
	board.wantExit(0)
	if storedIn(t, state) != before {
		t.Error("the stored state changed")
	}
}

func TestCtrlCLeavesTheBoardStoppedAndIdle(t *testing.T) {
	t.Parallel()
	for _, link := range []string{"--port", "--tcp", "--mqtt"} {
		t.Run(link, func(t *testing.T) {
			t.Parallel()
			// Calibrate has no safety stop.
			watch := fileWith(t, "it.yaml", `{steps: [expect: {that: winch.command == 300, within: 1 min}, expect: {that: winch.command == 0 and arm.mode == "idle", within: 1 min}]}`)
			board, where := standIn(t, link, "rover", "--scenario", watch, "--trace")
			test := startScenario(t, "steps: [send: {type: CMD_MODE, mode: calibrate}, drive: {winch: 300}, wait: 1 min]", append(where, "--allow", "motion")...)
			board.await(`ENC .* winch=[1-9]\d`)
			test.signal(syscall.SIGINT)
			test.wantExit(1)
			board.await(`ok  .*it.yaml`)
		})
	}
}

func TestABoardThatAnotherHostLeftRunningIsGradedFairly(t *testing.T) {
	t.Parallel()
	board, where := standIn(t, "--mqtt", "isaac")
	host := startIn(t, t.TempDir(), "isaac-sim", "host", "--mqtt", where[1], "--drive", "left=300")
	board.await("mode idle -> teleop")
	host.signal(syscall.SIGKILL)
	runs := startBoardSuite(t, where).runs(0)
	wantChecks(t, runs, scenario.Skipped, "01 02 04 05")
	wantChecks(t, runs, scenario.Passed, "10 21 28")
}

func TestABoardThatResetsAsItsPortOpensIsGradedFairly(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"reboot", "brownout"} { // which takes the port away too
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			reset := fmt.Sprintf(`{start: boot, steps: [fault: {on: head, do: hang}, expect: {that: connected, within: 1 min},
				fault: {on: head, do: %s, for: 3s}, clear: hang]}`, fault)
			_, where := standIn(t, "--port", "isaac", "--scenario", fileWith(t, "it.yaml", strings.ReplaceAll(reset, "\t", " ")))
			wantChecks(t, startBoardSuite(t, where, "--only", "/0").runs(0), scenario.Passed, "01 05 08")
		})
	}
}

func TestTheBoardSuiteDoesNotGuessAmongRobots(t *testing.T) {
	t.Parallel()
	_, ready := simulator(t, "--body", "isaac", "--count", "2", "--broker", ":0")
	where := []string{"--mqtt", ready.Broker, "--only", "49"}
	suite := startBoardSuite(t, where)
	suite.await("2 robots are on the broker; pick one with --robot")
	suite.wantExit(1)
	wantChecks(t, startBoardSuite(t, where, "--robot", ready.Robots[1].RobotID).runs(0), scenario.Passed, "49")
}
