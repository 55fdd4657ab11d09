//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// firefoxSettings keep Firefox off the network: it looks up no name, and so reaches only the page's address.
const firefoxSettings = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
`

// firefox is one tab of a Firefox, driven by WebDriver BiDi.
type firefox struct {
	t      *testing.T
	socket *websocket.Conn
	sent   int
	tab    string
}

func openFirefox(t *testing.T, url string) *firefox {
	t.Helper()
	program, profile := find(t, "firefox-esr", []string{"firefox-esr"}), folderWith(t, "user.js", firefoxSettings)
	command := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	command.Env = append(command.Environ(), "HOME="+profile)
	browser := start(t, command)
	socket, response, err := new(websocket.Dialer).Dial(browser.await(`listening on (ws://\S+)\n`)[0]+"/session", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	t.Cleanup(func() { _ = socket.Close() })
	f := &firefox{t: t, socket: socket}
	f.call("session.new", `{"capabilities": {}}`)
	f.tab = f.call("browsingContext.create", `{"type": "tab"}`).Context
	f.call("session.subscribe", fmt.Sprintf(`{"events": ["log.entryAdded"], "contexts": [%q]}`, f.tab))
	f.call("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.tab, url))
	return f
}

// bidiResult has the fields that the test reads, of any command's result.
type bidiResult struct {
	Context string
	Result  struct {
		Value    json.RawMessage
		SharedID string
	}
}

// call does a command whose parameters are JSON. An error or a warning that the page has logged fails the test.
func (f *firefox) call(method, parameters string) bidiResult {
	f.t.Helper()
	f.sent++
	err := f.socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"id": %d, "method": %q, "params": %s}`, f.sent, method, parameters))
	_ = f.socket.SetReadDeadline(time.Now().Add(time.Minute)) // reading says what is wrong
	for err == nil {
		var message struct {
			Type, Message string
			Params        struct{ Text string }
			Result        bidiResult
		}
		err = f.socket.ReadJSON(&message)
		switch message.Type {
		case "event":
			f.t.Errorf("the page logged: %s", message.Params.Text)
		case "error":
			f.t.Fatalf("%s: %s", method, message.Message)
		case "success":
			return message.Result
		}
	}
	f.t.Fatalf("%s: %v", method, err)
	return bidiResult{}
}

func (f *firefox) evaluate(script string) bidiResult {
	f.t.Helper()
	return f.call("script.evaluate", fmt.Sprintf(`{"expression": %q, "target": {"context": %q}, "awaitPromise": false}`, script, f.tab))
}

func (f *firefox) await(condition string) {
	f.t.Helper()
	transporttest.Await(f.t, condition, func() bool { return string(f.evaluate("Boolean("+condition+")").Result.Value) == "true" })
}

func (f *firefox) awaitText(selector, text string) {
	f.t.Helper()
	f.await(showsText(selector, text))
}

func (f *firefox) act(source, actions string) {
	f.t.Helper()
	f.call("input.performActions", fmt.Sprintf(`{"context": %q, "actions": [{"type": %q, "id": %[2]q, "actions": [%s]}]}`, f.tab, source, actions))
}

func (f *firefox) click(selector string) {
	f.t.Helper()
	f.await(node(selector))
	element := f.evaluate(fmt.Sprintf("%[1]s.scrollIntoView({block: 'center'}), %[1]s", node(selector))).Result.SharedID
	f.act("pointer", fmt.Sprintf(`{"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": {"sharedId": %q}}},
		{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}`, element))
}

func (f *firefox) press(key string) {
	f.t.Helper()
	f.act("key", fmt.Sprintf(`{"type": "keyDown", "value": %q}, {"type": "keyUp", "value": %[1]q}`, key))
}

func TestDashboardWorksInFirefox(t *testing.T) {
	_, ready := simulator(t, "--body", "isaac", "--count", "2", "--broker", ":0", "--world", "room", "--http", ":0")
	f := openFirefox(t, ready.HTTP)
	startIn(t, "", "isaac-sim", "host", "--mqtt", ready.Broker)
	f.awaitText(".headlines", "2 acknowledged")
	actBehindThePage(t, ready, "{set: {cell.soc: 8%}, robots: isaac-1}")
	f.click(countOf("low cell"))
	f.awaitText("#robot-tally", "1 of 2")
	f.click("#grid a:not([hidden])")
	f.awaitText("#title", "isaac-1")
	f.awaitText("[data-link=mqtt]", "acknowledged")
	f.await(node("#world canvas") + `.getContext("2d").getImageData(0, 0, 300, 300).data.some((level) => level > 0)`)
	f.awaitText("#frame-status", "Listening")
	f.click("[data-press=talk]")
	f.awaitText("#frame-list", "talk_start")
	f.click("#fault-add")
	f.awaitText("#fault-list", "do: drop")
	f.click("#fault-list button")
	f.await(node("#fault-list li") + " === null")
	f.press("p")
	f.awaitText("#pace", "Paused")
	f.evaluate("history.back()")
	f.awaitText("#robot-tally", "1 of 2")
}
