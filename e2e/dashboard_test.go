//go:build unix

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/web/control"
	"github.com/isaac-tools/isaac-sim/internal/web/dashboard"
)

// page is the dashboard in a Chromium of its own. Its tests do not run in parallel, since a browser is heavy.
type page struct {
	t       *testing.T
	browser context.Context
}

func openPage(t *testing.T, url string) *page {
	t.Helper()
	program := find(t, "chromium", []string{"chromium", "chromium-browser"})
	limited, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	allocator, stop := chromedp.NewExecAllocator(limited, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.WindowSize(1400, 1300),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(stop)
	browser, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	p := &page{t, browser}
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := chromedp.Run(browser, chromedp.Evaluate[string]("document.body.innerText"))
			t.Logf("the page showed:\n%s", text)
		}
	})
	p.do(chromedp.Navigate(url))
	return p
}

func openDashboard(t *testing.T, args ...string) (*page, *process, fleet.Ready) {
	t.Helper()
	sim, ready := simulator(t, append(args, "--http", ":0")...)
	p := openPage(t, ready.HTTP)
	p.awaitText("#pace", "Running")
	return p, sim, ready
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.browser, actions...); err != nil {
		p.t.Fatal(err)
	}
}

func evaluate[T any](p *page, script string) T {
	p.t.Helper()
	return transporttest.Must(chromedp.Run(p.browser, chromedp.Evaluate[T](script)))(p.t)
}

func (p *page) await(condition string) {
	p.t.Helper()
	transporttest.Await(p.t, condition, func() bool { return evaluate[bool](p, "Boolean("+condition+")") })
}

func node(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// awaitText waits for an element to be on show with some text in it.
func (p *page) awaitText(selector, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf("%[1]s?.checkVisibility() && %[1]s.innerText.includes(%[2]q)", node(selector), text))
}

func (p *page) click(selector string) {
	p.t.Helper()
	p.await(node(selector))
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p *page) write(selector, keys string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (p *page) choose(selector, value string) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf("%[1]s.value = %[2]q, %[1]s.dispatchEvent(new Event('change'))", node(selector), value))
}

// actBehindThePage does steps through the API.
func actBehindThePage(t *testing.T, ready fleet.Ready, steps string) {
	t.Helper()
	response, err := http.Post(ready.HTTP+"/api/actions", "application/yaml", strings.NewReader(steps))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", steps, response.Status)
	}
}

// openWithHost is the dashboard of a robot that a host has acknowledged, with its frames coming.
func openWithHost(t *testing.T, body string) (*page, fleet.Ready) {
	t.Helper()
	p, _, ready := openDashboard(t, "--body", body, "--pty")
	p.awaitText("#frame-status", "Listening")
	startIn(t, "", "isaac-sim", "host", "--port", ready.Robots[0].PTY, "--body", body)
	p.awaitText("[data-link=usb]", "acknowledged")
	return p, ready
}

func TestDashboardTalkSignsAHostsChallenge(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--pty")
	host := startIn(t, "", "isaac-sim", "host", "pair", "--port", ready.Robots[0].PTY)
	p.awaitText("#prompt", "Press talk")
	p.click("[data-press=talk]")
	host.wantExit(0) // only after it has verified the signature
	host.await(`"signature": "0x\w{130}"`)
	p.await(node("#prompt") + ".innerText === ''")
}

func TestDashboardHoldsAButtonWhileThePointerIsDown(t *testing.T) {
	p, _ := openWithHost(t, "isaac")
	at := evaluate[[]float64](p, "(({x, y}) => [x + 9, y + 9])("+node("[data-press=talk]")+".getBoundingClientRect())")
	p.do(chromedp.MouseEvent(chromedp.MousePressed, at[0], at[1], chromedp.Button("left"), chromedp.ClickCount(1)))
	p.awaitText("#frame-list", "talk_start")
	p.await(node("[aria-label='Hold talk'][aria-pressed=true]"))
	p.do(chromedp.MouseEvent(chromedp.MouseReleased, at[0], at[1], chromedp.Button("left"), chromedp.ClickCount(1)))
	p.awaitText("#frame-list", "talk_end")
}

func TestDashboardShowsTheRobotMoveWhenAHostDrives(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--pty", "--world", "room")
	// The mean column of the pixels that have the robot's colour.
	const column = `(() => {
		const canvas = document.querySelector("#world canvas");
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		const accent = getComputedStyle(document.querySelector("#bar a")).color.match(/\d+/g);
		let sum = 0, count = 0;
		for (let i = 0; i < data.length; i += 4) {
			if (accent.every((level, j) => data[i + j] === Number(level))) sum += (i / 4) % canvas.width, count++;
		}
		return sum / count;
	})()`
	p.await(column + " > 0")
	before := evaluate[float64](p, column)
	startIn(t, "", "isaac-sim", "host", "--port", ready.Robots[0].PTY, "--drive", "left=600,right=600")
	p.await(fmt.Sprintf("Math.abs(%s - %f) > 30", column, before))
	p.awaitText("[data-mode=head]", "teleop")
	p.awaitText("#boards", "ms left")
}

func TestDashboardKeepsMarkupAsText(t *testing.T) {
	const markup = "<img src=x id=injected>"
	folder := folderWith(t, "body.yaml", fmt.Sprintf("{extends: isaac.yaml, name: %q}", markup))
	p, ready := openWithHost(t, filepath.Join(folder, "body.yaml"))
	actBehindThePage(t, ready, fmt.Sprintf(`
- send: {type: CMD_DISPLAY, op: TEXT, args: "%x"}
- fault: {on: usb, do: inject, frame: {type: LOG, level: info, text: "log %s"}}`, markup, markup))
	p.awaitText("#boards", markup)
	p.awaitText("#display-text", markup)
	p.awaitText("#frame-list", "log "+markup)
	if evaluate[bool](p, node("#injected")+" !== null") {
		t.Error("text became an element")
	}
}

func TestDashboardDrawsEachExpressionDifferently(t *testing.T) {
	p, ready := openWithHost(t, "isaac")
	drawn := map[string]bool{"": true}
	for i, name := range strings.Fields("neutral blink happy sleepy surprised thinking listening speaking sad dizzy low_battery charging paired reward") {
		actBehindThePage(t, ready, fmt.Sprintf(`send: {type: CMD_DISPLAY, op: FACE, args: "%02x"}`, i))
		p.await(node("[data-face=" + name + "]"))
		picture := evaluate[string](p, node("#face svg")+".innerHTML")
		if drawn[picture] {
			t.Errorf("%s has no picture of its own", name)
		}
		drawn[picture] = true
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
