//go:build unix

package e2e

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// paste runs a line as a user's shell would, and expects it to fail.
func paste(t *testing.T, folder, line string) *process {
	t.Helper()
	p := startIn(t, folder, "sh", "-c", line)
	p.wantExit(1)
	return p
}

func TestTheReproduceCommandGivesTheSameFailure(t *testing.T) {
	t.Parallel()
	folder := folderWith(t,
		"Ann's tests/a $lossy link.yaml", "body: isaac\nduration: 2s\nfaults: [{on: usb, do: corrupt, type: ENC, rate: 5%}]\nalways: [host.unreadable < 2]",
		"my body.yaml", "extends: rover.yaml", "my profile.yaml", "stream_hz: 40")
	first := paste(t, folder, `ISAAC_SIM_PROFILE='my profile.yaml' isaac-sim test Ann* --body 'my body.yaml' --seed 5 --seeds 2 --jobs 2`)
	second := first.await(`(?s)reproduce.*?\n\n(.*seed 6.*reproduce +([^\n]+))`)
	if again := paste(t, folder, second[1]).text(); !strings.Contains(again, second[0]) {
		t.Errorf("it gave\n%s\nand not\n%s", again, second[0])
	}
}

func TestTheReproduceCommandRunsTheSameHostAndHidesThePassword(t *testing.T) {
	t.Parallel()
	url := "tcp://robot:s3cret@" + freeAddress(t)
	script := "printf '%s|' \"$@\" >> arguments\n\texit 7 # \\n"
	first := startTest(t, t.TempDir(), "--suite", "host", "--only", "01", "--junit", "junit.xml", "--mqtt", url,
		"--", "sh", "-c", script, "host", url, "--password=s3cret", "two words")
	line := first.runs(1)[0].Failure.Reproduce
	if all := first.text() + string(first.file("junit.xml")) + string(first.file("report.json")); strings.Contains(all, "s3cret") {
		t.Errorf("the password is shown in:\n%s", all)
	}
	if shown := first.await(`reproduce +(.+)`)[0]; shown != line || !strings.Contains(line, "--mqtt-user robot") {
		t.Errorf("the text has %s, and the report %s", shown, line)
	}
	paste(t, first.Dir, "export ISAAC_SIM_MQTT_PASSWORD=s3cret; "+line).await("exit status 7")
	if got := string(first.file("arguments")); got != strings.Repeat(url+"|--password=s3cret|two words|", 2) {
		t.Errorf("the hosts were given %s", got)
	}
}

func TestReportsHoldHostileTextAndEveryVerdict(t *testing.T) {
	t.Parallel()
	folder := folderWith(t,
		"a<&\">.yaml", `{name: "]]><x a=\"&\e[2J\0", body: isaac, start: boot, steps: [exec: 'printf "\033[2J\377</failure>"; false']}`,
		"b.yaml", "{body: isaac, steps: [assume: mode == teleop]}",
		"c.yaml", "{body: isaac, duration: 1s, thresholds: [ping_gap_ms.max < 300]}")
	p := startTest(t, folder, ".", "--junit", "junit.xml")
	runs := p.runs(1)
	if runs[0].Name != "]]><x a=\"&\x1b[2J\x00" || runs[1].Reason == "" || !runs[2].Thresholds[0].Passed ||
		runs[2].Timings["ping_gap_ms"].P50 != 250 || runs[2].Simulated != 1 || runs[2].Counters["frames_sent"] < 100 {
		t.Errorf("the report is %s", p.file("report.json"))
	}
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Skipped  int `xml:"skipped,attr"`
		Cases    []struct {
			File    string    `xml:"file,attr"`
			Failure string    `xml:"failure"`
			Skipped *struct{} `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(p.file("junit.xml"), &junit); err != nil || junit.Tests != 3 || junit.Failures != 1 || junit.Skipped != 1 ||
		junit.Cases[0].File != `a<&">.yaml` || !strings.Contains(junit.Cases[0].Failure, "</failure>") || junit.Cases[1].Skipped == nil {
		t.Errorf("error %v in %s", err, p.file("junit.xml"))
	}
	if strings.ContainsAny(p.text(), "\x1b\x00") {
		t.Errorf("a terminal would act on %q", p.text())
	}
}

// recordingsIn returns the files under a folder, which must be valid recordings
// that only the user can read.
func recordingsIn(t *testing.T, folder string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if mode := transporttest.Must(entry.Info())(t).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, mode)
		}
		if !entry.IsDir() {
			files[name] = transporttest.Must(os.ReadFile(filepath.Join(folder, name)))(t)
			framesIn(t, files[name])
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// framesIn counts a recording's frames by type id.
func framesIn(t *testing.T, recording []byte) map[byte]int {
	t.Helper()
	counts := map[byte]int{}
	for reader := protocol.NewRecordingReader(bytes.NewReader(recording)); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return counts
		}
		counts[transporttest.Must(record, err)(t).Frame.ID()]++
	}
}

func TestRecordingsDependOnlyOnTheSeed(t *testing.T) {
	t.Parallel()
	const noisy = `{body: rover, count: 2, duration: 3s, faults: [
  {on: usb, do: corrupt, in: any, rate: 5%}, {on: usb, do: truncate, rate: 2%}, {on: usb, do: garbage, rate: 5%}, {on: usb, do: split, rate: 5%}]}`
	folder := folderWith(t, "one/noisy.yaml", noisy, "two/noisy.yaml", noisy)
	record := func(cores, jobs string) map[string][]byte {
		command := exec.Command("isaac-sim", "test", ".", "--seeds", "2", "--jobs", jobs, "--record", "frames")
		command.Dir, command.Env = folder, append(os.Environ(), "GOMAXPROCS="+cores)
		start(t, command).wantExit(0)
		return recordingsIn(t, filepath.Join(folder, "frames"))
	}
	first := record("1", "1")
	if !cmp.Equal(first, record("2", "1")) || !cmp.Equal(first, record("2", "4")) {
		t.Error("the bytes depend on the cores or the jobs")
	}
	one := first["noisy-seed-1/rover-0/frames.bin"]
	if counts := framesIn(t, one); len(first) != 8 || counts[idEnc] < 100 || counts[idPing] == 0 || counts[idNack] == 0 {
		t.Errorf("%d files, the first with the frames %v", len(first), counts)
	}
	if !bytes.Equal(one, first["noisy.2-seed-1/rover-0/frames.bin"]) || bytes.Equal(one, first["noisy-seed-2/rover-0/frames.bin"]) {
		t.Error("the bytes do not follow the seed")
	}
}

// wantShrunk checks that a run was shrunk to some faults, in a file that fails the same way.
func wantShrunk(t *testing.T, folder string, run report.Run, faults ...string) {
	t.Helper()
	shrunk := run.Shrunk
	if shrunk == nil || !shrunk.Complete || len(shrunk.Faults) != len(faults) || len(run.Schedule) <= len(faults) {
		t.Fatalf("%q was shrunk to %+v", run.Schedule, shrunk)
	}
	text := string(transporttest.Must(os.ReadFile(filepath.Join(folder, shrunk.File)))(t))
	for _, fault := range faults {
		if !strings.Contains(text, fault) || strings.Contains(text, "chaos:") {
			t.Errorf("want %s and no chaos in:\n%s", fault, text)
		}
	}
	if again := paste(t, folder, shrunk.Reproduce); again.await(`expected +(.+)`)[0] != run.Failure.Expected {
		t.Errorf("%s failed in another way", shrunk.File)
	}
}

func TestChaosIsShrunkToAPlainScenario(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "my tests/body.yaml", "extends: isaac.yaml", "my tests/chaos.yaml", `
body: body.yaml
duration: 5s
chaos:
  count: 12
  runs: 5
  faults: [{on: usb, do: drop, rate: 10%}, {on: primary, do: reboot}, {on: cell, do: load, current: 1A}]
never: [boots > 1 and cell.current > 0.9]
`)
	for _, run := range startTest(t, folder, "my tests").runs(1) {
		if run.Failure != nil {
			wantShrunk(t, folder, run, "do: reboot", "do: load")
			return
		}
	}
}

// Seed 2 draws both faults.
const liveChaos = `
body: isaac.yaml
seed: 2
chaos: {count: 3, during: 100ms, for: 100ms, faults: [{on: left, do: weak}, {on: primary, do: reboot}]}
steps:
  - wait: 250ms
  - expect: {that: acknowledged, within: 2s}
`

func TestChaosIsShrunkWithAnOutsideHostThatRunsAlone(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "chaos.yaml", liveChaos, "later.yaml", "{body: isaac, duration: 500ms}")
	// A second copy of this host would find its address taken, and die.
	runs := startTest(t, folder, "chaos.yaml", "later.yaml", "--",
		"testhost", "--port", "{pty}", "--serve", freeAddress(t), "--defect", string(acknowledgesOnce)).runs(1)
	if runs[1].Failure != nil {
		t.Errorf("the next file failed: %+v", runs[1].Failure)
	}
	wantShrunk(t, folder, runs[0], "do: reboot")
}

func TestShrinkingHasABudget(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "chaos.yaml", liveChaos)
	p := startTest(t, folder, "chaos.yaml", "--shrink-time", "1ms", "--", "sh", "-c", "echo run >> runs")
	if shrunk := p.runs(1)[0].Shrunk; shrunk.Complete || bytes.Count(p.file("runs"), []byte("run")) > 4 {
		t.Errorf("%+v after %q", shrunk, p.file("runs"))
	}
}
