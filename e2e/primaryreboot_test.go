//go:build unix

package e2e

import (
	"os/exec"
	"testing"
)

func TestThePrimaryRebootExampleTellsHostsApart(t *testing.T) {
	t.Parallel()
	judge := func(host string, exit int) {
		command := exec.Command("sh", "-c", "isaac-sim test --max-lag 60s examples/primary-reboot.yaml -- "+host)
		command.Dir = ".."
		start(t, command).wantExit(exit)
	}
	judge("isaac-sim host --port {pty}", 1)
	judge(python(t, "python3-serial", "serial")+" examples/host.py {pty} {body_hash}", 0)
}
