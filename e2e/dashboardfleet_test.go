//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
)

func TestDashboardBeginsAndEndsFaults(t *testing.T) {
	p, sim, _ := openDashboard(t, "--body", "isaac", "--broker", ":0")
	p.choose("#fault-on", "right")
	p.choose("#fault-do", "weak")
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

// awaitValue waits for a script to give a text.
func (p *page) awaitValue(script, want string) {
	p.t.Helper()
	p.await(fmt.Sprintf("String(%s) === %q", script, want))
}

// awaitTiles waits for the grid to show just these robots, whose names commas part.
func (p *page) awaitTiles(names string) {
	p.t.Helper()
	p.awaitValue(`[...document.querySelectorAll("#grid a:not([hidden]) b")].map((name) => name.textContent)`, names)
}

func countOf(condition string) string { return fmt.Sprintf("[data-count=%q]", condition) }

func (p *page) awaitCount(condition string, count int) {
	p.t.Helper()
	p.awaitValue(node(countOf(condition)+" b")+"?.textContent", fmt.Sprint(count))
}

// rewrite replaces the text of a field.
func (p *page) rewrite(selector, keys string) {
	p.t.Helper()
	evaluate[bool](p, node(selector)+".select(), true")
	p.write(selector, keys)
}

// doubleClick clicks twice on one spot, and between the clicks waits for a condition.
func (p *page) doubleClick(selector, between string) {
	p.t.Helper()
	at := evaluate[[]float64](p, fmt.Sprintf("%[1]s.scrollIntoView({block: 'nearest'}), (({x, y}) => [x + 9, y + 9])(%[1]s.getBoundingClientRect())", node(selector)))
	for count := 1; count <= 2; count++ {
		p.do(chromedp.MouseEvent(chromedp.MousePressed, at[0], at[1], chromedp.Button("left"), chromedp.ClickCount(count)),
			chromedp.MouseEvent(chromedp.MouseReleased, at[0], at[1], chromedp.Button("left"), chromedp.ClickCount(count)))
		p.await(between)
	}
}

// openFleet shows four robots on a broker, and a host that has acknowledged them.
func openFleet(t *testing.T) (*page, *process, fleet.Ready) {
	t.Helper()
	p, _, ready := openDashboard(t, "--body", "isaac", "--count", "4", "--broker", ":0")
	p.awaitCount("awaits HELLO_ACK", 4)
	host := startIn(t, "", "isaac-sim", "host", "--mqtt", ready.Broker)
	p.awaitCount("acknowledged", 4)
	return p, host, ready
}

func TestDashboardShowsThatAFleetsHostHasStopped(t *testing.T) {
	p, host, ready := openFleet(t)
	const median = `parseFloat(document.querySelector("[data-timing=ping_gap_ms] .key:last-child b").textContent)`
	p.await(median + " < 1000")
	actBehindThePage(t, ready, `
- {send: {type: CMD_MODE, mode: teleop}, robots: isaac-1}
- fault: {on: mqtt, do: drop, robots: isaac-2}`)
	p.awaitCount("active", 1)
	host.signal(syscall.SIGKILL)
	p.awaitCount("host silent", 3)
	p.awaitCount("host away", 1)
	p.awaitCount("acknowledged", 0)
	p.awaitText(".headlines", "0 acknowledged")
	p.awaitText(".headlines .alarm", "Host silent")
	p.awaitText("[data-timing=ping_gap_ms]", "4 unanswered")
	p.await(median + " > 2000")
	p.click(countOf("safety stop"))
	p.awaitTiles("isaac-1")
	p.awaitText("#grid", "host silent, safety stop")
}

func TestDashboardFindsRobotsAndKeepsTheSearch(t *testing.T) {
	p, _, ready := openFleet(t)
	actBehindThePage(t, ready, `
- {set: {cell.soc: 8%}, robots: isaac-1}
- fault: {on: left, do: stall, robots: isaac-2}
- fault: {on: mqtt, do: disconnect, robots: isaac-3}`)
	const all = "isaac-0,isaac-1,isaac-2,isaac-3"
	for _, c := range [][2]string{{"low cell", "isaac-1"}, {"faulted", "isaac-2,isaac-3"}, {"no host", "isaac-3"}, {"unplugged", "isaac-3"}} {
		p.click(countOf(c[0]))
		p.awaitTiles(c[1])
		p.awaitValue(node("#robot-filter")+".value", c[0])
	}
	p.click(countOf("unplugged"))
	p.awaitTiles(all)
	p.awaitValue(`[...document.querySelectorAll("#grid i")].map((mark) => mark.textContent)`, ",L,F,U")

	for _, c := range [][2]string{
		{"soc<0.2", "isaac-1"}, {"faulted -unplugged", "isaac-2"}, {"SOC >= 20 % faults = 0", "isaac-0"}, {"speed > 10 cm/s", ""},
		{"mode = idle -3 -low cell", "isaac-0,isaac-2"}, {"name != isaac-0 ack", "isaac-1,isaac-2"},
	} {
		p.rewrite("#robot-filter", c[0])
		p.awaitTiles(c[1])
		p.awaitValue(node("#search-problem")+".textContent", "")
	}
	for search, cause := range map[string]string{
		"soc <": "needs a number", "soc < 20": "soc < 20%", "charge < 1": `"charge" cannot be compared`,
		"speed > 1kg": "not a unit of speed", "soc <> 1": "not a comparison", "< 3": "Nothing comes before", "mode > a": "with = or !=",
	} {
		p.rewrite("#robot-filter", search)
		p.awaitText("#search-problem", cause)
		p.awaitTiles(all)
	}

	p.rewrite("#robot-filter", "soc < 20%")
	p.click("#grid a:not([hidden])")
	p.awaitText("#title", "isaac-1")
	evaluate[bool](p, "history.back(), true")
	p.awaitTiles("isaac-1")
	p.awaitValue(node("#robot-filter")+".value", "soc < 20%")
}

// faultsShown is a script that lists the faults in force, as the page shows them.
const faultsShown = `[...document.querySelectorAll("#fault-list li:not(.ended) code")].map((code) => code.textContent).join(" ")`

func TestDashboardTakesADoubleClickAsOne(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--broker", ":0")
	p.choose("#fault-on", "left")
	p.choose("#fault-do", "weak")
	p.doubleClick("#fault-add", node("#fault-list li"))
	actBehindThePage(t, ready, "[fault: {on: left, do: weak, by: 1%}, fault: {on: left, do: weak, by: 2%}]")
	p.awaitValue(faultsShown, "{on: left, do: weak} {on: left, do: weak, by: 1%} {on: left, do: weak, by: 2%}")
	p.doubleClick("#fault-list li:nth-child(2) button", faultsShown+`.includes("1%") === false`)
	p.doubleClick("#pause", node("#pace")+`.textContent === "Paused"`)
	p.click("#charger") // whose answer comes after that of any second click
	p.await(node("#charger[aria-pressed=true]"))
	p.awaitText("#pace", "Paused")
	p.awaitValue(faultsShown, "{on: left, do: weak} {on: left, do: weak, by: 2%}")
}

func TestDashboardResumesWithoutWaitingForSteps(t *testing.T) {
	p, _, _ := openDashboard(t, "--body", "isaac", "--broker", ":0")
	evaluate[bool](p, "performance.setResourceTimingBufferSize(1e6), true") // which lists the requests answered
	// If anything waited for these steps, it would wait for minutes.
	evaluate[bool](p, node("#step-length")+`.add(new Option("60s", "60s", true, true)), true`)
	p.write("#step-length", "ssss")
	p.awaitText("#pace", "Stepping")
	p.click("#charger")
	p.await(node("#charger[aria-pressed=true]"))
	p.write("#theme", "P")
	p.await(`performance.getEntriesByType("resource").filter(({name}) => name.endsWith("/resume")).length === 2`)
	p.awaitText("#pace", "Running")
	p.awaitValue(`performance.getEntriesByType("resource").filter(({name}) => name.endsWith("/step")).length`, "1")
}

func TestDashboardFaultFormFitsItsTargetAndMarksMistakes(t *testing.T) {
	p, _, _ := openDashboard(t, "--body", "isaac", "--broker", ":0")
	const marked = `[...document.querySelectorAll("#faults [aria-invalid=true]")].map((control) => control.name)`
	for _, c := range [][3]string{{"mqtt", "drop", "small_mtu"}, {"talk", "stuck", "noise"}, {"cell", "load", "drop"}} {
		p.choose("#fault-on", c[0])
		p.await(fmt.Sprintf("((kinds) => kinds.includes(%q) && !kinds.includes(%q))([...%s.options].map((o) => o.value))", c[1], c[2], node("#fault-do")))
	}
	p.click("#fault-add")
	p.awaitText("#fault-problem", `load needs "current"`)
	p.awaitValue(marked, "current")
	p.click("#fault-problem button")
	p.awaitValue(marked, "")

	p.choose("#fault-on", "front")
	p.await(node("#faults [name=sigma]") + " && !" + node("#faults [name=axis]"))
	p.choose("#fault-on", "imu")
	p.write("#faults [name=sigma]", "1\r")
	p.awaitValue(marked, "axis,sigma")

	p.choose("#fault-on", "mqtt")
	p.choose("#fault-do", "drop")
	p.write("#faults [name=for]", "%: *soon")
	p.write("#faults [name=rate]", "lots\r")
	p.awaitText("#fault-problem", "rate: ")
	p.awaitValue(marked, "rate,for")
	p.rewrite("#faults [name=for]", "1 h")
	p.awaitValue(marked, "rate")
	p.rewrite("#faults [name=rate]", "[1%\r")
	p.awaitText("#fault-problem", "rate: this cannot be read; check its brackets")
	p.rewrite("#faults [name=rate]", "1%\r")
	p.awaitValue(faultsShown, "{on: mqtt, do: drop, rate: 1%, for: 1h0m0s}")
	p.await(node("#fault-problem") + ".hidden")
}
