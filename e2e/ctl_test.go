//go:build unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestThePytestExample(t *testing.T) {
	t.Parallel()
	folder := transporttest.Must(filepath.Abs("../examples/pytest"))(t)
	pytest := start(t, exec.Command(python(t, "python3-pytest", "pytest"), "-B", "-m", "pytest", "-p", "no:cacheprovider", folder))
	pytest.wantExit(0)
	pytest.await("1 passed")
}

func TestCtlSteersARun(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--http", ":0", "--state", "state", "--max-lag", "1m")
	sim.await("dashboard +" + ready.HTTP)
	ctl := func(line string) *process {
		return start(t, exec.Command("isaac-sim", append([]string{"ctl", "--http", ready.HTTP}, strings.Fields(line)...)...))
	}
	host := start(t, exec.Command("isaac-sim", "host", "--tcp", ready.Robots[0].TCP))
	host.await("ENC")
	frames := ctl("frames")
	frames.await("isaac-0 tcp -> ENC")
	for _, c := range []struct {
		line   string
		status int
		output string
	}{
		{"pause", 0, "^$"},
		{"press talk for=1s", 0, "^$"},
		{"hold a b", 0, "^$"},
		{"set cell.soc=50%", 0, "^$"},
		{"step 0.1s", 0, "^$"},
		{"get talk.pressed", 0, "^true\n$"},
		{"get b.pressed cell.soc mode", 0, `^b.pressed +true\ncell.soc +0.49\d+\nmode +idle\n$`},
		{"get mode b.pressed --json", 0, `^\{"b.pressed":true,"mode":"idle"\}\n$`},
		{"get --json", 0, `^\{"name":"isaac-0"`},
		{"get mdoe --json", 2, `did you mean "mode"`},
		{"fault on=usb do=drop type=[ENC,SENSE] for=1h", 0, "^$"},
		{"fault {on: left, do: stall}", 0, "^$"},
		{"clear lfet", 2, `no fault in force goes by "lfet"; did you mean "left"`},
		{"clear left", 0, "^$"},
		{"faults", 0, `^isaac-0 +\{on: usb, do: drop, type: \[ENC, SENSE\].* 0 hits\n$`},
		{"status --json", 0, `^\{"time":.*"paused":true`},
		{"resume", 0, "^$"},
		{"add rover 2", 0, `^rover-0 +127.0.0.1:\d+\nrover-1`},
		{"remove rover-0", 0, "^$"},
		{"robots", 0, `isaac-0 +acknowledged +idle +50% +1\nrover-1 +none`},
		{"robots --robot rover-1 --json", 0, `^\[\{"name":"rover-1"[^{]*$`},
		{"robots --robot rover-0", 2, "there is no robot"},
		{"pause --robot isaac-0", 2, "takes no --robot"},
		{"get mode", 2, "name it with --robot"},
		{"press tlak --robot isaac-0", 2, `^isaac-sim: unknown button "tlak"`},
		{"drive left=1 --robot rover-1", 1, "no host is attached"},
	} {
		command := ctl(c.line)
		command.wantExit(c.status)
		command.await(c.output)
	}
	host.await("talk_start")
	sim.interrupt(0)
	frames.wantExit(1)
	frames.await("the simulator has exited or cannot be reached")
}

func TestAnOpenAddressWithNoTokenIsRefusedBeforeAnythingListens(t *testing.T) {
	t.Parallel()
	sim := start(t, exec.Command("isaac-sim", "--body", "isaac", "--http", "0.0.0.0:0", "--duration", "1ms"))
	sim.wantExit(2)
	sim.await("needs a token")
}
