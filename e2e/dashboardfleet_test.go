//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestDashboardBeginsAndEndsFaults(t *testing.T) {
	p, sim, _ := openDashboard(t, "--body", "isaac", "--broker", ":0")
	p.write("#faults [name=rate]", "lots\r")
	p.await(node("#refusal") + `.textContent.includes("is not a number")`) // which stays after it is hidden
	p.choose("#fault-do", "weak")
	p.choose("#fault-on", "right")
	p.write("#faults [name=by]", "30%")
	p.click("#fault-add")
	p.awaitText("#fault-list", "30%")
	sim.await("weak.*right|right.*weak")
	p.click("#fault-list button")
	p.await(node("#fault-list") + ".childElementCount === 0")

	p.click("[aria-label='Unplug mqtt']")
	p.awaitText("[data-link=mqtt]", "unplugged")
	p.click("[aria-label='Unplug mqtt']")
	p.awaitText("[data-link=mqtt]", "awaits HELLO_ACK")
	p.click("[aria-label='Reboot head']")
	sim.await("reboot")
	p.click("#charger")
	p.awaitText("#controls", "charging")
}

func TestDashboardPausesAndStepsFromTheKeyboard(t *testing.T) {
	p, _, _ := openDashboard(t, "--body", "isaac", "--broker", ":0")
	p.do(chromedp.KeyEvent("p"))
	p.awaitText("#pace", "Paused")
	seconds := "parseFloat(" + node("#time") + ".innerText)"
	before := evaluate[float64](p, seconds)
	p.choose("#step-length", "1s")
	p.do(chromedp.KeyEvent("s"))
	p.await(fmt.Sprintf("%s > %f", seconds, before+0.9))
	p.awaitText("#pace", "Paused")
	p.click("#pause")
	p.awaitText("#pace", "Running")
}

func TestDashboardLeadsFromTheFleetToEachBuiltInBody(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--body", "rover", "--body", "arm", "--body", "line-follower", "--pty")
	for _, robot := range ready.Robots {
		p.click("#grid a[href='#robot=" + robot.Name + "']")
		p.awaitText("#title", robot.Name)
		p.await(`/Cell current\s*A\s+discharge -?\d/.test(document.body.innerText)`) // the last to be drawn
		if hasFace := evaluate[bool](p, node("#face")+" !== null"); hasFace != strings.HasPrefix(robot.Name, "isaac") {
			t.Errorf("%s: a face is shown: %t", robot.Name, hasFace)
		}
		p.click("#bar a")
	}
	p.await(node("#grid a"))
	p.write("#grid a", kb.ArrowRight+kb.Enter)
	p.awaitText("#title", ready.Robots[1].Name)
}
