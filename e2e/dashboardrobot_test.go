//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func crowdedBody(t *testing.T) string {
	return transporttest.Must(filepath.Abs("testdata/crowded.yaml"))(t)
}

// pressDown puts the pointer down on an element, and returns what lifts it.
func (p *page) pressDown(selector string) (letGo func()) {
	p.t.Helper()
	p.await(node(selector))
	at := evaluate[[]float64](p, "(({x, y}) => [x + 9, y + 9])("+node(selector)+".getBoundingClientRect())")
	p.do(chromedp.MouseEvent(chromedp.MousePressed, at[0], at[1], chromedp.Button("left"), chromedp.ClickCount(1)))
	return func() {
		p.do(chromedp.MouseEvent(chromedp.MouseReleased, at[0], at[1], chromedp.Button("left"), chromedp.ClickCount(1)))
	}
}

// keyGoes sends a "keydown" or a "keyup" to the element that has the focus.
func (p *page) keyGoes(event, code string) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf("document.activeElement.dispatchEvent(new KeyboardEvent(%q, {code: %q, bubbles: true}))", event, code))
}

// awaitState waits for the first robot's state to hold some JSON, without the page.
func awaitState(t *testing.T, ready fleet.Ready, part string) {
	t.Helper()
	transporttest.Await(t, part, func() bool {
		response := transporttest.Must(http.Get(ready.HTTP + "/api/robots/" + ready.Robots[0].Name))(t)
		defer response.Body.Close()
		return strings.Contains(string(transporttest.Must(io.ReadAll(response.Body))(t)), part)
	})
}

// cellOf selects the "true", "read" or "age" of a value among the parts.
func cellOf(value, column string) string { return fmt.Sprintf("[data-value='%s'] .%s", value, column) }

// pixelsOf is a script that counts the world's pixels that are close to a colour of the palette.
func pixelsOf(colour string) string {
	return fmt.Sprintf(`(() => {
		const canvas = document.querySelector("#world canvas");
		canvas.style.color = "var(--%s)";
		const wanted = getComputedStyle(canvas).color.match(/\d+/g);
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		let count = 0;
		for (let i = 0; i < data.length; i += 4) count += data[i + 3] > 130 && wanted.every((level, j) => Math.abs(data[i + j] - level) < 4);
		return count;
	})()`, colour)
}

func TestDashboardTalkSignsAHostsChallenge(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--pty")
	host := startIn(t, "", "isaac-sim", "host", "pair", "--port", ready.Robots[0].PTY)
	p.awaitText("#prompt", "Press talk")
	p.click("[data-press=talk]")
	host.wantExit(0) // only after it has verified the signature
	host.await(`"signature": "0x\w{130}"`)
	p.await(node("#prompt") + ".innerText === ''")
	p.awaitText("#pairing", "was signed")
}

func TestDashboardHoldsAButtonWhileThePointerIsDown(t *testing.T) {
	p, _ := openWithHost(t, "isaac")
	letGo := p.pressDown("[data-press=talk]")
	p.awaitText("#frame-list", "talk_start")
	p.await(node("[aria-label='Hold talk'][aria-pressed=true]"))
	letGo()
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

func TestDashboardShowsEveryPartAtAnyWidth(t *testing.T) {
	// This lists what sticks out of its card, or has more text than room.
	const spilling = `[...document.querySelectorAll(":is(#parts, #controls, #drive, #boards, #world, #face) :is(button, h3, h4, td, th, span, p)")]
		.filter((e) => e.checkVisibility() && !e.closest("#pose") &&
			(e.getBoundingClientRect().right > e.closest(".card").getBoundingClientRect().right || e.scrollWidth > e.clientWidth + 1))
		.map((e) => e.innerText).join() + (document.documentElement.scrollWidth > innerWidth ? "the page" : "")`
	for _, body := range []string{"isaac", "rover", "arm", "line-follower", crowdedBody(t)} {
		t.Run(filepath.Base(body), func(t *testing.T) {
			p, _, ready := openDashboard(t, "--body", body, "--pty")
			p.awaitText("#read-note", "No reading has reached a host")
			startIn(t, "", "isaac-sim", "host", "--port", ready.Robots[0].PTY, "--body", body)
			evaluate[bool](p, fmt.Sprintf("!fetch('api/robots/%s/body').then((r) => r.json()).then((b) => window.listed = [...b.actuators, ...b.sensors])", ready.Robots[0].Name))
			p.await("window.listed?.every(({id, board}) => document.querySelector(`#parts [data-board=${board}] [data-part=${id}]`))")
			// Isaac's thermistor is read only on the charger.
			actBehindThePage(t, ready, "plug: charger")
			p.await(node("[data-read=fresh]") + " && !" + node("[data-read=none]"))
			for _, width := range []int64{320, 700, 1120, 2200} {
				p.do(chromedp.EmulateViewport(width, 900))
				p.await(fmt.Sprint("innerWidth === ", width))
				if spilt := evaluate[string](p, spilling); spilt != "" {
					t.Errorf("at %d px there is no room for %s", width, spilt)
				}
			}
		})
	}
}

func TestDashboardShowsWhatFaultsDoToReadings(t *testing.T) {
	p, ready := openWithHost(t, crowdedBody(t))
	p.awaitText("[data-part=warning_beacon_on_the_mast]", "led, not simulated")
	p.awaitText("[data-part=relative_humidity_probe_outside]", "humidity, not simulated")
	if evaluate[bool](p, node("#signals")+".innerText.includes('beacon')") {
		t.Error("a part of an unknown kind is plotted")
	}
	const light = "ambient_daylight_photodiode"
	actBehindThePage(t, ready, "fault: {on: "+light+", do: bias, by: 30%}")
	p.awaitText(cellOf(light+".value", "true"), "50.0")
	p.await(node(cellOf(light+".value", "read")) + ".innerText > 75")
	actBehindThePage(t, ready, "fault: {on: usb, do: drop, dir: to_host}")
	p.await(node("[data-value='" + light + ".value'][data-read=stale]"))
	p.await("[...document.querySelectorAll('#signals .key')].every((key) => !/host read \\d/.test(key.textContent))")
}

func TestDashboardDrawsRaysSolidsAndOtherRobots(t *testing.T) {
	world := fileWith(t, "world.yaml", `{shared: true, walls: {size: [6m, 3m]}, obstacles: {at: [1m, 1m], size: [80cm, 60cm]},
  starts: [{at: [0, 0]}, {at: [-80cm, -80cm]}]}`)
	_, ready := simulator(t, "--body", "isaac", "--pty", "--count", "2", "--world", world, "--http", ":0")
	p := openPage(t, ready.HTTP+"/#robot=isaac-0")
	p.awaitText(cellOf("front.value", "true"), "no target")
	p.await(pixelsOf("orange") + " === 0")
	// This is how opaque the drawing is at a point. The room fills the canvas, but for a margin.
	const opacityAt = `((x, y) => {
		const canvas = document.querySelector("#world canvas");
		const scale = Math.min((canvas.width - 52) / 6, (canvas.height - 52) / 3);
		return canvas.getContext("2d").getImageData(canvas.width / 2 + x * scale, canvas.height / 2 - y * scale, 1, 1).data[3];
	})`
	p.await(fmt.Sprintf("%[1]s(1.2, 0.8) > 100 && %[1]s(-0.8, -0.8) === 255 && %[1]s(-0.8, 0.8) === 0", opacityAt))
	actBehindThePage(t, ready, "{robots: isaac-0, set: {pose.x: 2m}}")
	p.await(pixelsOf("orange") + " > 20")
}

func TestDashboardShowsTextAsTheDisplayWould(t *testing.T) {
	body := fileWith(t, "body.yaml", "{extends: isaac.yaml, calibration: {display: {rotation: 90, offset_px: [4, 0]}}}")
	p, ready := openWithHost(t, body)
	text := strings.Repeat("a line\n", 11) + "the last"
	actBehindThePage(t, ready, fmt.Sprintf(`[send: {type: CMD_DISPLAY, op: TEXT, args: "%x"}, send: {type: CMD_DISPLAY, op: BRIGHTNESS, args: "00"}]`, text))
	p.awaitText("#display-text", text)
	p.await(`(() => {
		const [text, screen] = ["#display-text", ".screen"].map((part) => document.querySelector(part).getBoundingClientRect());
		const isInside = text.left >= screen.left && text.right <= screen.right && text.top >= screen.top && text.bottom <= screen.bottom;
		return isInside && text.width > text.height && text.left + text.right > screen.left + screen.right + 4;
	})()`)
	p.await("getComputedStyle(" + node("#display-text") + ".parentNode).opacity < 0.2")
}

func TestDashboardSaysHowToRejectPairingAndHowItEnded(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--pty")
	startIn(t, "", "isaac-sim", "host", "pair", "--port", ready.Robots[0].PTY)
	p.awaitText("#pairing", "a or b to reject")
	p.click("[data-press=b]")
	p.awaitText("#pairing", "was rejected")
}

func TestDashboardMarksTheBoardThatStopped(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "rover", "--pty")
	startIn(t, "", "isaac-sim", "host", "--port", ready.Robots[0].PTY, "--body", "rover", "--drive", "winch=600")
	p.awaitText("[data-mode=arm]", "teleop")
	actBehindThePage(t, ready, "fault: {on: arm_link, do: drop}")
	p.awaitText("#boards [data-board=arm].stopped", "Safety stop at")
	p.await("document.querySelectorAll('.board.stopped').length === 1")
	actBehindThePage(t, ready, "clear: all")
	p.awaitText("#boards [data-board=arm]:not(.stopped)", "safety stop")
}

func TestDashboardDrivesUntilAHostComes(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "rover", "--pty")
	p.awaitText("#drive-hint", "No host is attached")
	p.keyGoes("keydown", "KeyW")
	p.awaitText(cellOf("right.command", "true"), "600")
	p.awaitText("#frame-list", "CMD_MODE")
	p.await(pixelsOf("trail") + " > 10")
	p.keyGoes("keyup", "KeyW")
	p.awaitText("#pose", " 0.00 m/s")
	p.click("#put-back")
	p.awaitText("#pose", "x 0.00")
	p.await(pixelsOf("trail") + " === 0")

	p.keyGoes("keydown", "KeyS")
	p.awaitText(cellOf("right.command", "true"), "-600")
	p.keyGoes("keyup", "KeyS")
	letGo := p.pressDown("[aria-label='Turn left']")
	p.awaitText(cellOf("left.command", "true"), "-300")
	letGo()
	p.awaitText("[data-mode=base]", "idle")

	evaluate[bool](p, fmt.Sprintf("%[1]s.value = 2000, %[1]s.dispatchEvent(new Event('input'))", node("[data-drive=shoulder]")))
	p.awaitText(cellOf("shoulder.command", "true"), "2000")
	startIn(t, "", "isaac-sim", "host", "--port", ready.Robots[0].PTY, "--body", "rover")
	p.awaitText("[data-link=usb]", "acknowledged")
	p.awaitText("#drive-hint", "A host is attached")
	p.await(node("[data-drive=shoulder]:disabled"))
	awaitState(t, ready, `"shoulder.command":0,`)
	p.awaitText("#boards", "safety stops 0")
}

func TestDashboardLeavesNothingHeldUnseen(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--pty")
	p.click("[aria-label='Hold a']")
	p.pressDown("[data-press=talk]")
	p.keyGoes("keydown", "ArrowUp")
	for _, value := range []string{"a.pressed", "talk.pressed", "manual.driving"} {
		awaitState(t, ready, `"`+value+`":true`)
	}
	p.do(chromedp.Reload())
	awaitState(t, ready, `"talk.pressed":false`)
	awaitState(t, ready, `"manual.driving":false`)
	p.awaitText("[aria-label='Hold a'][aria-pressed=true]", "Held")
	p.click("[aria-label='Hold a']")
	awaitState(t, ready, `"a.pressed":false`)
}

func TestDashboardShowsThatARobotsHostIsSilent(t *testing.T) {
	p, _, ready := openDashboard(t, "--body", "isaac", "--pty")
	host := startIn(t, "", "isaac-sim", "host", "--port", ready.Robots[0].PTY)
	p.awaitText("[data-link=usb]", "acknowledged")
	host.signal(syscall.SIGSTOP)
	defer host.signal(syscall.SIGCONT)
	p.awaitText("[data-link=usb]", " for ")
}

func TestDashboardCannotDriveInPlaceOfAScenariosHost(t *testing.T) {
	scenario := fileWith(t, "watch.yaml", "{body: isaac.yaml, steps: [expect: {that: pose.x > 5cm, within: 60s}]}")
	p, _, ready := openDashboard(t, "--scenario", scenario, "--pty")
	p.awaitText("#drive-hint", "A scenario is judging the host")
	p.await(node("[aria-label=Forward]:disabled"))
	response := transporttest.Must(http.Post(ready.HTTP+"/api/robots/isaac-0/drive", "application/yaml", strings.NewReader("left: 600")))(t)
	defer response.Body.Close()
	if response.StatusCode != http.StatusConflict {
		t.Errorf("a drive got %s", response.Status)
	}
}

func TestDashboardSaysThatAnUnpluggedRobotCannotBeDriven(t *testing.T) {
	p, _, _ := openDashboard(t, "--body", "isaac", "--pty")
	p.click("[aria-label='Unplug usb']")
	p.awaitText("#drive-hint", "No link that carries commands is open")
	p.await(node("[aria-label=Forward]:disabled"))
}
