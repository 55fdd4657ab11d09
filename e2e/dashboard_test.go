//go:build unix

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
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

func showsText(selector, text string) string {
	return fmt.Sprintf("%[1]s?.checkVisibility() && %[1]s.innerText.includes(%[2]q)", node(selector), text)
}

// awaitText waits for an element to be on show with some text in it.
func (p *page) awaitText(selector, text string) {
	p.t.Helper()
	p.await(showsText(selector, text))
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
