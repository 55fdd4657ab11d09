//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/isaac-tools/isaac-sim/internal/web/control"
	"github.com/isaac-tools/isaac-sim/internal/web/dashboard"
)

// setHidden is a script that makes the page believe that its tab is hidden, or is not.
const setHidden = `Object.defineProperty(document, "hidden", {value: %t, configurable: true}), document.dispatchEvent(new Event("visibilitychange"))`

// awaitRow waits for a row of the list of frames that has all of some texts.
func (p *page) awaitRow(texts ...string) {
	p.t.Helper()
	p.await(fmt.Sprintf(`[...document.querySelectorAll("#frame-list li")].some((row) => %q.split("|").every((text) => row.innerText.includes(text)))`,
		strings.Join(texts, "|")))
}

// filterFrames returns the text of each row that a filter leaves.
func (p *page) filterFrames(words string) []string {
	p.t.Helper()
	return evaluate[[]string](p, fmt.Sprintf(`%[1]s.value = %[2]q, %[1]s.dispatchEvent(new Event("input")),
		[...document.querySelectorAll("#frame-list li")].map((row) => row.innerText)`, node("#frame-filter"), words))
}

func TestDashboardKeepsRefusedFramesAndMarksEachFate(t *testing.T) {
	p, ready := openWithHost(t, "isaac")
	actBehindThePage(t, ready, `[send: {type: CMD_ACTUATOR, entries: {left: 600}, crc: bad, frame_seq: 7},
		send: {type: CMD_MODE, mode: teleop}, send: {type: CMD_ACTUATOR, entries: {99: 0}, frame_seq: 8},
		send: {type: PROVISION, cbor: {psk: hunter22}, crc: bad},
		fault: {on: usb, do: drop, type: ENC, nth: 1}, fault: {on: usb, do: corrupt, type: SENSE, in: crc, nth: 1},
		fault: {on: usb, do: inject, dir: to_board, bytes: "a5 5a ff ff 10 01"},
		fault: {on: usb, do: inject, frame: {type: PING, t_ms: 5}}]`)
	p.awaitRow("CMD_ACTUATOR #7", "header=a55a04001007", "CRC received 0x", "expected 0x", "refused with NACK")
	p.awaitRow("CMD_ACTUATOR #8", "refused with ERR", "BAD_INDEX")
	p.awaitRow("ENC", "dropped by a fault")
	p.awaitRow("SENSE", "bad CRC", "corrupted by a fault", "Sent as SENSE")
	p.awaitRow("length of 65535 is over the limit", "skipped by the board")
	p.awaitRow("PING", "injected by a fault")

	for words, want := range map[string]int{"→ board cmd_actuator #7 nack": 1, "to_board header=": 0, "withheld": 0, "frame skipped": 0, "skipped -injected": 0} {
		if rows := p.filterFrames(words); len(rows) != want {
			t.Errorf("%q leaves %q; want %d rows", words, rows, want)
		}
	}
	p.click("#frame-hex")
	if rows := p.filterFrames("withheld provision"); len(rows) != 1 || !strings.Contains(rows[0], "a5 5a") || strings.Contains(rows[0], "hunter") {
		t.Errorf("with the hex on show, the filter leaves %q", rows)
	}

	// A hidden tab misses more than the simulator keeps, and more periodic frames than the page does.
	p.filterFrames("")
	evaluate[bool](p, fmt.Sprintf(setHidden, true))
	p.awaitText("#frame-status", "Not listening")
	actBehindThePage(t, ready, strings.Repeat("- send: {type: PONG}\n", 3000))
	evaluate[bool](p, fmt.Sprintf(setHidden, false))
	p.awaitRow("gap", "This tab was hidden")
	p.awaitRow("CMD_ACTUATOR #7", "refused with NACK")
}

func TestDashboardsFramesCanBeReadOnceTheSimulatorHasExited(t *testing.T) {
	p, sim, ready := openDashboard(t, "--body", "isaac", "--pty")
	p.awaitText("#frame-status", "Listening")
	actBehindThePage(t, ready, `[fault: {on: left, do: stall}, fault: {on: right, do: stall}]`)
	p.awaitRow("on: right")
	sim.interrupt(0)
	p.awaitText("#notice", "has exited")
	p.write("#frame-filter", "left")
	p.await(node("#frame-list") + ".children.length === 1")
	evaluate[bool](p, `navigator.clipboard.writeText = async (text) => (window.copied = text), true`)
	p.click("#frame-copy")
	p.await(`window.copied?.includes("on: left") && !copied.includes("on: right")`)
}

func TestDashboardLeavesARobotThatTheNextRunLacks(t *testing.T) {
	address := freeAddress(t)
	sim, ready := simulator(t, "--body", "isaac", "--broker", ":0", "--http", address)
	p := openPage(t, ready.HTTP+"/#robot=isaac-0")
	p.awaitText("#pace", "Running")
	sim.interrupt(0)
	simulator(t, "--body", "rover", "--broker", ":0", "--http", address)
	p.awaitText("#title", "rover-0")
	p.awaitText("#refusal", "no robot isaac-0")
	p.click("#refusal-close")
	p.await(node("#refusal") + ".hidden && location.hash === ''")
}

func TestDashboardWorksInMoreWindowsThanABrowserHasConnections(t *testing.T) {
	first, _, ready := openDashboard(t, "--body", "rover", "--pty")
	pages := []*page{first}
	for range 7 {
		tab, closeTab := chromedp.NewContext(first.browser)
		t.Cleanup(closeTab)
		p := &page{t, tab}
		p.do(chromedp.Navigate(ready.HTTP))
		pages = append(pages, p)
	}
	for _, p := range pages {
		evaluate[bool](p, fmt.Sprintf(setHidden, false))
		p.awaitText("#frame-status", "Listening")
	}
	actBehindThePage(t, ready, `fault: {on: left, do: stall}`)
	for _, p := range pages {
		p.awaitRow("do: stall")
	}
}

func TestDashboardExplainsFiltersAndPausesFrames(t *testing.T) {
	p, ready := openWithHost(t, "isaac")
	p.write("#frame-filter", "err")
	actBehindThePage(t, ready, `send: {type: CMD_DISPLAY, op: FACE, args: "63"}`)
	p.awaitText("#frame-list .why", "there is no expression 99")
	p.await("!" + node("#frame-list") + ".innerText.includes('HELLO')")
	p.click("#frame-hex")
	p.awaitText("#frame-list .hex", "a5 5a")

	p.click("#frame-pause")
	actBehindThePage(t, ready, `[send: {type: CMD_DISPLAY, op: FACE, args: "62"}, send: {type: CMD_MODE, mode: teleop}]`)
	p.awaitText("[data-mode=head]", "teleop")
	p.click("#frame-periodic") // which redraws the list
	if strings.Contains(evaluate[string](p, node("#frame-list")+".innerText"), "expression 98") {
		t.Error("a frame was added to the paused list")
	}
	p.click("#frame-pause")
	p.awaitText("#frame-list", "expression 98")
}

func TestDashboardSaysThatTheSimulatorHasExitedAndFindsTheNext(t *testing.T) {
	address := freeAddress(t)
	sim, ready := simulator(t, "--body", "isaac", "--broker", ":0", "--http", address)
	p := openPage(t, ready.HTTP)
	p.awaitText("#drive-hint", "No host is attached")
	p.keyGoes("keydown", "ArrowUp") // the end of this drive will get no answer
	p.awaitText("#drive", "driven by hand")
	sim.signal(os.Kill)
	sim.wantExit(-1)
	p.awaitText("#notice", "The simulator has exited or cannot be reached")
	p.await(node("#world") + ".closest('[inert]')")
	simulator(t, "--body", "rover", "--broker", ":0", "--http", address)
	p.awaitText("#title", "rover-0")
	p.await(node("#notice") + ".hidden && " + node("#refusal") + ".hidden")
}

func TestDashboardTellsAProxysRefusalFromAnAnswerThatStalls(t *testing.T) {
	var stall atomic.Bool
	mux := http.NewServeMux()
	dashboard.Register(mux)
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if !stall.Load() {
			http.Error(w, "<h1>No</h1>", http.StatusForbidden)
			return
		}
		fmt.Fprint(w, "[")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	proxy := httptest.NewServer(mux)
	t.Cleanup(proxy.Close)
	p := openPage(t, proxy.URL)
	p.awaitText("#notice", "The server answered 403 Forbidden")
	stall.Store(true)
	p.awaitText("#notice", "The simulator has exited or cannot be reached")
}

func TestDashboardFindsASimulatorThatCameWhileItWasHidden(t *testing.T) {
	address := freeAddress(t)
	sim, ready := simulator(t, "--body", "isaac", "--broker", ":0", "--http", address)
	p := openPage(t, ready.HTTP)
	p.awaitText("#frame-status", "Listening")
	evaluate[bool](p, "window.firstWorld = "+node("#world")+", "+fmt.Sprintf(setHidden, true))
	p.awaitText("#frame-status", "Not listening")
	sim.signal(os.Kill)
	sim.wantExit(-1)
	simulator(t, "--body", "isaac", "--world", "maze", "--broker", ":0", "--http", address)
	evaluate[bool](p, fmt.Sprintf(setHidden, false))
	p.await(node("#world") + " !== firstWorld && " + node("#notice") + ".hidden")
}

func TestDashboardAsksForTheTokenAndNeverShowsIt(t *testing.T) {
	const token = "correct-horse-battery"
	command := exec.Command("isaac-sim", "--body", "isaac", "--broker", ":0", "--http", ":0")
	command.Env = append(os.Environ(), control.TokenVariable+"="+token)
	url := start(t, command).await(`dashboard +(http\S+)\n`)[0]
	p := openPage(t, url)
	p.awaitText("#token-dialog", "needs its token")
	p.write("#token", "wrong\r")
	p.awaitText("#token-wrong", "refused")
	p.write("#token", token+"\r")
	p.awaitText("#frame-status", "Listening")

	p.do(chromedp.Navigate(url))
	p.awaitText("#pace", "Running")
	exposed := evaluate[string](p, `[location.href, document.documentElement.outerHTML, document.cookie, JSON.stringify(localStorage),
		...performance.getEntries().map((entry) => entry.name)].join()`)
	if strings.Contains(exposed, token) {
		t.Error("the token is in the page, a URL or lasting storage")
	}
}
