package bodies

import (
	"fmt"
	"testing"
)

func TestExtendsEqualsTheMergedFile(t *testing.T) {
	body := mustLoadFrom(t, folder{
		"../real/base.yaml": `
name: base
boards: [{id: main, transport: [ble, usb-serial]}]
actuators:
- {id: left, kind: dc_motor, pins: [1, 2]}
- {id: neck, kind: servo}
calibration: {servos: {neck: {min_us: 600, max_us: 2400}}}
sim: {cell: {soc: 50%}}`,
		"sim/middle.yaml": `
extends: ..\..\real\base.yaml
boards: [{id: main, transport: [wifi-mqtt]}]
sim: {cell: {capacity: 1Ah}}`,
		"top.yaml": `
extends: /home/work/sim/middle.yaml
name: top
actuators:
- {id: tail, kind: stepper}
- {id: left, encoder: true, pins: [3]}
calibration: {servos: {neck: {max_us: 2000}}}
sim:`,
	}, "top.yaml")
	want := mustLoad(t, `
name: top
boards: [{id: main, transport: [wifi-mqtt]}]
actuators:
- {id: left, kind: dc_motor, encoder: true, pins: [3]}
- {id: neck, kind: servo}
- {id: tail, kind: stepper}
calibration: {servos: {neck: {min_us: 600, max_us: 2000}}}
sim: {cell: {soc: 50%, capacity: 1Ah}}`)
	check(t, "body", body, want, ignorePlaces)
	check(t, "files", []string{body.File, body.BaseFile}, []string{"top.yaml", "/home/real/base.yaml"})
}

func TestExtendsABuiltIn(t *testing.T) {
	builtIn := mustLoadFrom(t, nil, "isaac")
	for _, test := range []struct{ file, base string }{
		{"isaac.yaml", "isaac.yaml"}, {"./isaac.yaml", "isaac.yaml"}, {"isaac.yaml", "isaac"}, {"robots/mine.yaml", "isaac.yaml"},
	} {
		body := mustLoadFrom(t, folder{test.file: "extends: " + test.base + "\nsim: {ideal: true}"}, test.file)
		if body.Hash != builtIn.Hash || !body.Physics.Ideal || body.BuiltIn || !body.BaseBuiltIn || body.BaseFile != "isaac.yaml" {
			t.Errorf("%v gives %+v", test, body)
		}
	}
	body := mustLoadFrom(t, folder{"mine.yaml": "extends: isaac.yaml", "isaac.yaml": oneBoard}, "mine.yaml")
	check(t, "the board when a local file hides the built-in", body.Boards[0].ID, "main")
}

func TestExtendsLeavesOtherUsesOfAnAnchorAlone(t *testing.T) {
	body := mustLoad(t, "extends: line-follower\nsim: {parts: {left: {model: n20-50}}}")
	check(t, "models", []string{body.Physics.Actuators[0].Model, body.Physics.Actuators[1].Model}, []string{"n20-50", "tt-48"})
}

func TestExtendsMistakes(t *testing.T) {
	const extends = "extends: base.yaml\n"
	for _, test := range []struct{ top, base, at, cause, fix string }{
		{extends, "\nextends: top.yaml", "base.yaml:2: ", "top.yaml -> base.yaml -> top.yaml", "remove one"},
		{"extends: ./top.yaml", "", "top.yaml:1: ", "cycle", "remove one"},
		{"extends: base", "", "top.yaml:1: ", `no body file "base"`, `"base.yaml"`},
		{"extends: [base.yaml]", "", "top.yaml:1: ", "one file", "extends: robot.yaml"},
		{extends, "name: a\nname: b", "base.yaml:2: ", "already on line 1", "keep one"},
		{extends + "sim: {cell: {capacity: 1Ah}}", threeParts + "sim: {cell: {soc: 5}}", "base.yaml:4: ", "no unit", "5%"},
		{extends + "sim: {cell: {capacity: 1}}", threeParts + "sim: {cell: {soc: 5%}}", "top.yaml:2: ", "no unit", "1mAh"},
		{extends + "sensor: []", threeParts, "top.yaml:2: ", `"sensor"`, `"sensors"`},
		{extends + "actuators: [{kind: servo}]", threeParts, "top.yaml:2: ", `"id" is missing`, "add it"},
		{extends + "actuators:\n- {id: left}\n- {id: left, kind: servo}", threeParts, "top.yaml:4: ", "already used at top.yaml:3", "rename"},
	} {
		_, err := Load(folder{"top.yaml": test.top, "base.yaml": test.base}, "top.yaml", Options{})
		checkReport(t, fmt.Sprint(err), test.at, test.cause, test.fix)
	}
}

func TestExtendsHasALimit(t *testing.T) {
	files := folder{"0.yaml": oneBoard}
	for i := range maxFiles {
		files[fmt.Sprintf("%d.yaml", i+1)] = fmt.Sprintf("extends: %d.yaml", i)
	}
	mustLoadFrom(t, files, "15.yaml")
	_, err := Load(files, "16.yaml", Options{})
	checkReport(t, fmt.Sprint(err), "1.yaml:1: ", "limit of 16 files", "join")
}
