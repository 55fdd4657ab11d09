//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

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
