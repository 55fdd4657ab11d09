package e2e

import (
	"path/filepath"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestDashboardShowsAFleetOnVirtualTime(t *testing.T) {
	needVirtualClock(t)
	host := transporttest.Must(filepath.Abs("../examples/host.py"))(t)
	sim := startIn(t, "", "isaac-sim", "run", "--body", "isaac", "--clock", "virtual", "--speed", "10", "--http", ":0",
		"--", python(t, "python3-serial", "serial"), host, "{pty}", "{body_hash}")
	p := openPage(t, sim.await(`(http://127\.0\.0\.1:\d+)\s`)[0]+"/#fleet")
	p.awaitCount("acknowledged", 1)
	p.awaitText(".headlines", "Virtual clock")
	p.await(`/p50 2\d\d\./.test(` + node("[data-timing=ping_gap_ms]") + `.textContent)`)
	p.awaitText("[data-timing=cpu_burst_ms]", "Host CPU burst")
	p.await(node("[data-timing=lag_ms]") + ".hidden")
	p.click("#step")
	p.awaitText("#pace", "Paused")
	p.click("#pause")
	p.awaitText("#pace", "Running")
}
