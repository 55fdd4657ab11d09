//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
)

// writeInputs fills a folder with one file of each kind, of a size that grows with scale.
func writeInputs(folder string, scale int) error {
	lines := func(count int, line func(i int) string) string {
		var text strings.Builder
		for i := range count * scale {
			text.WriteString(line(i) + "\n")
		}
		return text.String()
	}
	kinds := []string{"dc_motor", "servo", "stepper"}
	roles := []string{"distance_front", "line_left", "light_right", "motion", "touch_front", "temperature"}
	const driving = "steps:\n- send: {type: CMD_MODE, mode: teleop}\n- drive: {left: 500, right: 520}\n"
	files := map[string]string{
		"body.yaml": "extends: isaac.yaml\nsim: {cell: {capacity: 20Ah}}\n" +
			"boards:\n" + lines(2, func(i int) string { return fmt.Sprintf("- {id: b%d}", i) }) +
			"buses:\n" + lines(2, func(i int) string { return fmt.Sprintf("- {id: u%d, type: uart, peer: b%[1]d}", i) }) +
			"actuators:\n" + lines(24, func(i int) string { return fmt.Sprintf("- {id: a%d, kind: %s, board: b%d}", i, kinds[i%3], i/12) }) +
			"sensors:\n" + lines(24, func(i int) string { return fmt.Sprintf("- {id: s%d, role: %s, board: b%d}", i, roles[i%6], i/12) }),
		"world.yaml": "obstacles:\n" + lines(100, func(i int) string {
			return fmt.Sprintf("- {at: [%dm, %dm], size: [30cm, 20cm], angle: %ddeg}", 1+i%30, i/30, i%90)
		}),
		"minute.yaml": "body: body.yaml\nworld: world.yaml\n" + driving + "- wait: 1min",
		"steps.yaml": "body: isaac.yaml\nsteps:\n" + lines(500, func(i int) string {
			return fmt.Sprintf("- send: {type: PING, t_ms: %d}\n- expect: {frame: {type: PONG, t_ms: %[1]d}}", i)
		}),
		"fleet.yaml": fmt.Sprintf("body: isaac.yaml\ncount: %d\n%s- fault: {on: usb, do: delay, by: 30ms}\n- wait: 3s", 100*scale, driving),
		"skill.json": `{"rules": [` + lines(25, func(i int) string {
			return fmt.Sprintf(`{"on": {"every_ms": %d}, "do": [{"log": "%s"}]},`, 100+i, strings.Repeat("x", 500))
		}) + `{"on": {"event": "tap"}, "do": [{"stop": true}]}]}`,
		"sound.wav": string(audio.AppendWAV(nil, make([]int16, 6*scale*44_100), 44_100)),
	}
	err := os.Mkdir(folder, 0o755)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	return err
}
