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

func TestDashboardSaysThatTheSimulatorHasGoneAndFindsTheNext(t *testing.T) {
	address := freeAddress(t)
	sim, ready := simulator(t, "--body", "isaac", "--broker", ":0", "--http", address)
	p := openPage(t, ready.HTTP)
	p.awaitText("#pace", "Running")
	sim.signal(os.Kill)
	sim.wantExit(-1)
	p.awaitText("#notice", "The simulator has gone")
	p.await(node("#view") + ".inert")
	simulator(t, "--body", "rover", "--broker", ":0", "--http", address)
	p.awaitText("#title", "rover-0")
	p.await(node("#notice") + ".hidden")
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
	p.awaitText("#notice", "The simulator has gone")
}

func TestDashboardFindsASimulatorThatCameWhileItWasHidden(t *testing.T) {
	address := freeAddress(t)
	sim, ready := simulator(t, "--body", "isaac", "--broker", ":0", "--http", address)
	p := openPage(t, ready.HTTP)
	p.awaitText("#frame-status", "Listening")
	const setHidden = `Object.defineProperty(document, "hidden", {value: %t, configurable: true}), document.dispatchEvent(new Event("visibilitychange"))`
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
