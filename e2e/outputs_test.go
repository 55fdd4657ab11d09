//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// shellPrelude gives scripts `refused PATTERN ARGUMENT…`, for a command that
// must exit with status 2, say PATTERN, and change no visible file.
const shellPrelude = `set -eu
sums() { find . -type f ! -name '.*' | sort | xargs cksum; }
refused() {
	pattern=$1; shift; before=$(sums); status=0
	isaac-sim "$@" 2>.said || status=$?
	cat .said; test $status = 2; grep -q -e "$pattern" .said; test "$before" = "$(sums)"
}
fails() { if "$@"; then exit 1; fi; }
await() { until "$@"; do sleep 0.02; done; }
run='--body isaac --tcp :0 --duration 50ms --max-lag 1m'
`

func TestOutputsLoseNoFile(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"files of another kind": `
			refused 'not a JUnit file' test --junit a.yaml b.yaml
			refused 'not a JUnit file' test a.yaml --junit theirs.xml
			refused 'not a test report' test a.yaml --report theirs.json
			refused 'not a load report' $run --report body.yaml
			refused 'not a ready file' $run --ready-file theirs.json
			refused "not a host's report" host --tcp 127.0.0.1:1 --report theirs.json
			refused 'not a recording' $run --record a.yaml
			refused 'not a folder' test a.yaml --record b.yaml
			refused 'not a WAV file' $run --speaker cd.wav
			chmod 600 speech.wav
			refused 'not a WAV file' $run --speaker speech.wav
			refused 'not a WAV file' host record speech.wav --tcp 127.0.0.1:1`,
		"inputs": `
			ln -s speech.wav soft.wav; ln speech.wav hard.wav; mkdir sub
			for name in soft.wav hard.wav sub/../speech.wav; do refused 'is an input' $run --mic speech.wav --speaker $name; done
			: >empty.yaml
			refused 'is an input' test a.yaml --profile empty.yaml --junit empty.yaml
			isaac-sim $run --report load.json
			refused 'is an input' report load.json --report load.json
			refused 'unknown flag' report --report load.json --bogus load.json`,
		"two outputs of one run": `
			refused 'two outputs' test a.yaml --junit out --report ./out
			refused 'two outputs' test a.yaml --junit out --record out
			ln -s out link
			refused 'two outputs' $run --record out --speaker link
			refused 'lies inside' $run --report out --record out/frames.bin`,
		"two runs": `
			isaac-sim --body isaac --tcp :0 --record one.bin --speaker one.wav --report one.json --ready-file .ready >.log 2>&1 & first=$!
			isaac-sim --body isaac --count 2 --tcp :0 --record many --ready-file .ready2 >.log2 2>&1 & second=$!
			trap 'kill $first $second; wait' EXIT
			await test -e .ready; await test -e .ready2; ln -s one.bin link
			for flag in '--record one.bin' '--record link' '--speaker one.wav' '--report one.json' '--count 2 --record many'; do
				refused 'in use by another' $run $flag
			done`,
		"two tests in one folder": `
			echo '{body: isaac, steps: [exec: "touch .began; until test -e .go; do sleep 0.02; done"]}' >slow.yaml
			isaac-sim test slow.yaml --record recs >.log 2>&1 & trap 'touch .go' EXIT
			await test -e .began; isaac-sim test a.yaml --record recs
			mkdir other; cp a.yaml other/slow.yaml; refused 'in use by another' test other/slow.yaml --record recs
			touch .go; wait $!; test -s recs/a-seed-1/isaac-0/frames.bin; test -s recs/slow-seed-1/isaac-0/frames.bin`,
		"a run with nothing to write": `
			isaac-sim test a.yaml --record .; cp a-seed-1/isaac-0/frames.bin frames.bin; before=$(sums)
			for link in '--tcp :0' '--broker :0' --pty; do
				isaac-sim --body isaac $link --duration 600ms --record frames.bin --speaker ours.wav 2>&1 | grep 'frames.bin is still from an earlier run'
			done
			fails isaac-sim test a.yaml --record . -- false
			test "$before" = "$(sums)"; test -z "$(find . -type f -name '.*')"`,
		"a recording of another program": `
			isaac-sim test a.yaml --record .; cp a-seed-1/isaac-0/frames.bin real.bin; chmod 644 real.bin
			refused 'has mode 0644' $run --record real.bin`,
		"our own files, made readable": `
			isaac-sim test a.yaml --record recs; isaac-sim $run --count 2 --broker :0 --record fleet; chmod -R a+r .
			isaac-sim test a.yaml --record recs; test $(stat -c %a recs/a-seed-1/isaac-0/frames.bin) = 600
			isaac-sim $run --count 2 --record fleet; isaac-sim $run --speaker ours.wav
			echo mine >recs/a-seed-1/isaac-0/frames.bin
			refused 'not a recording' test a.yaml --record recs`,
		"merged reports": `
			for name in a b; do isaac-sim $run --report run-$name.json; done
			refused 'not a merged report' report --report run-*.json
			for i in 0 1; do isaac-sim $run --count 2 --shard $i/2 --report shard-$i.json; done
			fails isaac-sim report shard-0.json --report sall.json; isaac-sim report shard-*.json --report sall.json
			fails isaac-sim report s*.json --report sall.json 2>.said; grep 'is an input' .said; grep '"status": "failed"' sall.json
			isaac-sim report shard-*.json --report sall.json
			tr -d '\n' <sall.json | sed 's/"merged_runs":[^]]*],//' >old.json; fails grep merged_runs old.json
			isaac-sim report shard-*.json --report old.json`,
		"a stale withdrawn result": `
			isaac-sim test b.yaml --report newer; isaac-sim test a.yaml --report r.json
			fails isaac-sim test absent.yaml --report r.json; cp newer r.json
			fails isaac-sim test absent.yaml --report r.json; cmp newer .r.json.earlier`,
		"no earlier pass stays": `
			green() { isaac-sim test a.yaml --junit j.xml --report r.json; }
			green; fails isaac-sim test a.yaml r.json --report r.json; grep '"passed": 0' r.json
			green; fails isaac-sim test a.yaml --junit j.xml --record j.xml; grep 'errors="1"' j.xml
			green; fails isaac-sim tset a.yaml --junit j.xml --report r.json 2>.said
			grep 'did you mean .isaac-sim test' .said; grep 'errors="1"' j.xml; grep '"passed": 0' r.json
			green; mkfifo pipe; isaac-sim test a.yaml --junit pipe --report r.json &
			await grep -qs 'has not finished' r.json; kill $!
			green; chmod 444 j.xml; refused 'j.xml still holds the result of an earlier run' test a.yaml --junit j.xml`,
		"another user's files": `
			umask 077; echo '{body: isaac, steps: [exec: "kill -9 $PPID"]}' >dies.yaml
			fails isaac-sim test dies.yaml --report r.json; test $(stat -c %a .r.json.lock) = 644
			isaac-sim test a.yaml --report r.json
			if [ $(id -u) = 0 ] && chown 12:34 r.json; then isaac-sim test a.yaml --report r.json; test $(stat -c %u:%g r.json) = 12:34; fi`,
		"a shard's report": `
			for i in 0 1; do isaac-sim $run --count 2 --shard $i/2 --report shard-$i.json; done
			refused 'not a merged report' report --report shard-*.json`,
		"a refused command": `
			for mistake in absent.yaml '--jobs many' --bogus '--seeds 0'; do
				isaac-sim test a.yaml --junit j.xml --report r.json; cp r.json green; test ! -e .r.json.earlier
				for twice in 1 2; do fails isaac-sim test a.yaml $mistake --junit=j.xml --report r.json; done
				grep 'errors="1"' j.xml; grep 'was refused' j.xml; grep '"passed": 0' r.json; cmp green .r.json.earlier
			done
			isaac-sim $run --report load.json; isaac-sim report load.json --report all.json
			fails isaac-sim $run --threshold nonsense --report load.json; grep '"status": "failed"' load.json
			fails isaac-sim report load.json
			fails isaac-sim report absent.json --report all.json; grep '"status": "failed"' all.json`,
		"results in the folder that is searched": `
			mkdir suite; mv a.yaml suite
			for twice in 1 2; do isaac-sim test suite --report suite/r.json; done
			fails isaac-sim test suite absent.yaml --report suite/r.json; grep '"passed": 0' suite/r.json`,
		"a report in a new state folder": `
			isaac-sim $run --state kept --report kept/load.json; test -s kept/load.json`,
		"a full disk": `
			for blocks in 0 1; do
				isaac-sim $run --report load.json; cp load.json green
				(ulimit -f $blocks; fails isaac-sim $run --report load.json)
				cmp green .load.json.earlier; fails grep '"passed"' load.json
			done`,
		"a killed run": `
			isaac-sim test a.yaml --junit j.xml
			echo '{body: isaac, steps: [exec: "kill -9 $PPID"]}' >dies.yaml
			fails isaac-sim test dies.yaml --junit j.xml; grep 'has not finished' j.xml
			isaac-sim test a.yaml --junit j.xml; grep 'errors="0"' j.xml
			isaac-sim --body isaac --broker :0 --record frames.bin >.log 2>&1 &
			await test -s frames.bin; kill -9 $!; isaac-sim decode --check frames.bin`,
		"links, streams and modes": `
			ln -s real.xml link.xml; : >private.json; chmod 600 private.json
			for twice in 1 2; do isaac-sim test a.yaml --junit link.xml --report private.json; done
			test -L link.xml; grep testsuite real.xml; test $(stat -c %a private.json) = 600
			isaac-sim test a.yaml --junit /dev/null --report /dev/null; test -c /dev/null
			isaac-sim test a.yaml --junit /dev/stdout >both; grep '^1 passed' both; grep '</testsuites>' both
			isaac-sim test a.yaml --junit - | head -1 | grep '^<?xml'
			mkfifo pipe; cat pipe >piped & isaac-sim test a.yaml --junit pipe; wait; grep testsuite piped
			isaac-sim --body isaac --broker :0 --duration 200ms --record - --speaker /dev/null | isaac-sim decode | grep HELLO
			fails isaac-sim test a.yaml --report same >same`,
		"a shrunk scenario's place is taken": `
			echo '{body: isaac, duration: 5s, chaos: {count: 2, during: 1s, faults: [{on: primary, do: reboot}]}, never: [boots > 1]}' >c.yaml
			cp a.yaml c-seed-1.yaml
			for twice in 1 2; do isaac-sim test c.yaml --failures . | grep c-seed-1-2.yaml; done
			cmp a.yaml c-seed-1.yaml
			echo 'name: edited' >>c-seed-1-2.yaml
			isaac-sim test c.yaml --failures . | grep c-seed-1-3.yaml; grep 'name: edited' c-seed-1-2.yaml`,
		"a trace's reader pauses": `
			echo '{body: isaac, duration: 20s}' >long.yaml
			isaac-sim test long.yaml --trace 2>whole
			isaac-sim test long.yaml --trace 2>&1 >.verdict | { await test -s .verdict; sleep 1.5; cat; } >slow
			cmp whole slow`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := folderWith(t,
				"a.yaml", "{body: isaac, duration: 1s}", "b.yaml", "{body: rover, duration: 1s}", "body.yaml", "extends: isaac.yaml",
				"theirs.xml", `<testsuites><testsuite name="pytest"/></testsuites>`, "theirs.json", `{"passed": 3, "robots": [{"name": "mine"}]}`,
				"ours.wav", string(audio.AppendMarkedWAV(nil, []int16{1}, protocol.SampleRate)),
				"cd.wav", string(audio.AppendWAV(nil, []int16{1}, 44100)), "speech.wav", string(audio.AppendWAV(nil, []int16{1}, protocol.SampleRate)))
			startIn(t, folder, "sh", "-c", shellPrelude+script).wantExit(0)
		})
	}
}

func TestNoPasswordReachesAReportOrATrace(t *testing.T) {
	t.Parallel()
	folder := folderWith(t,
		"exec.yaml", `{body: isaac, start: boot, steps: [exec: [sh, -c, 'echo "$2"; false', ctl, --token, hunter1]]}`,
		"host.yaml", `{body: isaac, steps: [wait: 1 min]}`,
		"voice.yaml", `{body: isaac, steps: [send: {type: PROVISION, cbor: {voice_base: "https://me:hunter2@voice.example"}}, wait: 10ms, expect: boots > 1]}`)
	const flags = " --trace --junit j.xml --report r.json 2>&1; cat j.xml r.json; "
	p := startIn(t, folder, "sh", "-c", "isaac-sim test exec.yaml voice.yaml"+flags+
		`ISAAC_SIM_MQTT_PASSWORD=hunter3 isaac-sim test host.yaml --teleop-cmd 'ctl --password hunter4' --max-lag 1m --trace --junit j.xml --report r.json -- `+
		`sh -c 'echo "$@" $ISAAC_SIM_MQTT_PASSWORD; echo "$2" > given' host {pty} --db-password=hunter5 mqtt://me:hunter6@broker.example 2>&1; cat j.xml r.json`)
	p.wantExit(0)
	p.await(`(?s)me:\(hidden\)@voice.example.*host said +/\S+ --db-password=\(hidden\)`)
	if strings.Contains(p.text(), "hunter") {
		t.Error("a password is shown")
	}
	line := p.await(`reproduce +(.*host.yaml.*)`)[0]
	paste(t, folder, "PASSWORD_1=a PASSWORD_2=b PASSWORD_3=c; "+line)
	if given := string(p.file("given")); given != "--db-password=b\n" {
		t.Errorf("%s gave the host %q", line, given)
	}
}

func TestNoProcessOutlivesASimulatorThatIsKilled(t *testing.T) {
	t.Parallel()
	// Each notes its process id: a child, a daemon, and a child that ignores SIGTERM and has no environment.
	const family = `sleep 100 & echo $! >> pids; setsid sleep 100 & echo $! >> pids; (trap "" TERM; exec env -i sleep 100) & echo $! >> pids; `
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			command := exec.Command("isaac-sim", "test", "it.yaml", "--", "sh", "-c", family+"echo $$ >> pids; testhost --port {pty}; true")
			command.Dir = folderWith(t, "it.yaml", "{body: isaac, steps: [exec: '"+family+"', exec: touch started, wait: 1 min]}")
			command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			p := start(t, command)
			p.awaitFile("started")
			if err := syscall.Kill(-p.Process.Pid, signal); err != nil {
				t.Fatal(err)
			}
			pids := strings.Fields(string(p.file("pids")))
			if len(pids) != 7 {
				t.Errorf("%v are not all", pids)
			}
			for _, pid := range pids {
				transporttest.Await(t, "the end of process "+pid, func() bool {
					command, _ := os.ReadFile(filepath.Join("/proc", pid, "cmdline")) // a zombie has none
					return len(command) == 0
				})
			}
		})
	}
}
