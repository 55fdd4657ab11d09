package bodies

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

var (
	ignorePlaces   = cmp.Options{cmpopts.IgnoreTypes(yamlfile.Pos{}), cmpopts.IgnoreFields(Body{}, "File", "BaseFile", "CalibrationAt")}
	ignoreRoleText = cmpopts.IgnoreFields(Sensor{}, "Role")
	ignoreHash     = cmpopts.IgnoreFields(Body{}, "Hash")
)

const clean = `name: Zoë/🤖
boards:
  - {id: main, transport: [usb-serial], roles: [display]}
actuators:
  - {id: cou, kind: servo, board: main}
  - {id: épaule, kind: servo, board: main}
  - {id: left, kind: dc_motor, encoder: true}
sensors:
  - {id: front, role: distance_front, rate_hz: 20}
calibration:
  servos: {épaule: {min_us: 600}}
sim:
  boards: {main: {revision: "1.1"}}
  chassis: {mass: 500g}
`

const cleanAsJSON = `	{
	"sim": {"chassis": {"mass": "500g"}, "boards": {"main": {"revision": 1.1}}},
	"name": "Zo\u00eb\/\ud83e\udd16",
	"boards": [{"id":"main","transport":["usb-serial"],"roles":["display"]}],
	"actuators": [
		{"id": "cou", "kind": "servo", "board": "main"},
		{"id": "\u00e9paule", "kind": "servo", "board": "main"},
		{"id": "left", "kind": "dc_motor", "encoder": true}
	],
	"sensors": [{"id": "front", "role": "distance_front", "rate_hz": 2.0e1}],
	"calibration": {"servos": {"épaule": {"min_us": 600}}}
}`

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func asUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestLayoutAndSpellingChangeNothing(t *testing.T) {
	for name, text := range map[string]string{
		"CRLF":              edited("\n", "\r\n"),
		"BOM":               "\ufeff" + clean,
		"UTF-16":            asUTF16(clean),
		"document markers":  "%YAML 1.2\n---\n" + clean + "...\n",
		"trailing ---":      "---\n" + clean + "---\n",
		"comments":          edited("\n", " \t# note\n\n"),
		"merge key":         edited("- {id: cou", "- &neck {id: cou", "épaule, kind: servo, board: main", "épaule, <<: *neck"),
		"anchor":            edited("id: main", "id: &main main", "board: main", "board: *main"),
		"JSON":              cleanAsJSON,
		"JSON from Windows": "\ufeff" + strings.ReplaceAll(cleanAsJSON, "\n", "\r\n"),
		"bare revision":     edited(`"1.1"`, "1.1"),
		"other units":       edited("500g", "0.5 kg"),
		"hex":               edited("600", "0x258"),
		"quoted numbers":    edited("600", `"600"`, "20", "'20'"),
		"yes":               edited("true", "yes"),
		"case":              edited("kind: servo", "kind: Servo", "dc_motor", "DC-Motor", "usb-serial", "USB_Serial", "display", "Display"),
		"a rate's unit":     edited("20", "20 Hz"),
		"a role's case":     edited("distance_front", "Distance-Front"),
	} {
		t.Run(name, func(t *testing.T) {
			check(t, "body", mustLoad(t, text), mustLoad(t, clean), ignorePlaces, ignoreRoleText)
		})
	}
}

func TestOtherContentChangesOnlyTheHash(t *testing.T) {
	for name, text := range map[string]string{
		"one for a list": edited("[usb-serial]", "usb-serial", "[display]", "display"),
		"repeated names": edited("[display]", "[display, display]"),
		"encoder's pins": edited("true", "{a: 4, b: 5}"),
		"empty values":   edited("encoder: true", "encoder: true, board: , role: ") + "buses:\n",
		"our own keys": edited(
			"name:", "note: x\nmodel: x\nfuses: [2A]\nextents: [1, 2]\nbus: x\nframe: x\nsimulation: x\nname:",
			"id: main", "id: main, mcu: esp32, port: COM3, role: primary, holes: 4, rules: x, ids: [1]",
			"id: cou", "id: cou, pin: 1, pins: [1], bus: x, mode: x, model: x, note: x, port: 1, ids: [1], hole: 1, pole: 2, roll: 0",
			"id: épaule", "id: épaule, encoder_a: 1, encoder2: 2, decoder: x, wind: cw, kinds: x",
			"id: front", "id: front, rate: 5, range: 2, type: tof",
		),
	} {
		t.Run(name, func(t *testing.T) {
			got, want := mustLoad(t, text), mustLoad(t, clean)
			got.OwnKeys = nil
			check(t, "body", got, want, ignorePlaces, ignoreHash)
			if got.Hash == want.Hash {
				t.Error("the hash did not change")
			}
		})
	}
}

func TestABusMayHaveKeysOfItsOwn(t *testing.T) {
	mustLoad(t, oneBoard+"buses: [{id: can, type: can, peers: [a, b], band: x, pins: [1], rate: 1, mode: x, port: 0}]")
}

var aliases = Options{
	KeyAliases:   map[string]string{"type": "kind", "label": "id", "outputs": "actuators", "role": "kind", "sensor": "note"},
	ValueAliases: map[string]string{"dc": "dc_motor", "serial": "uart", "tof": "distance_left", "servo": "stepper"},
}

func TestAliases(t *testing.T) {
	const text = `
boards: [{id: main}, {id: arm, transport: uart}]
buses: [{id: link, type: serial, peer: arm}]
outputs: [{id: 7, label: left, type: dc}, {id: 8, label: right, type: dc}]
sensor: a note, not a slip
sensors: [{label: side, role: tof}]
`
	files := folder{"real.yaml": text, "top.yaml": "extends: real.yaml\nactuators: [{id: right, kind: stepper}]"}
	body, err := Load(files, "top.yaml", aliases)
	if err != nil {
		t.Fatal(err)
	}
	var actuators []string
	for _, actuator := range body.Actuators {
		actuators = append(actuators, actuator.ID+" "+string(actuator.Kind))
	}
	check(t, "actuators", actuators, []string{"left dc_motor", "right stepper"})
	check(t, "sensors", body.Sensors, []Sensor{{ID: "side", Role: "tof", Class: Distance}})
	check(t, "bus", body.Boards[1].Bus.ID, "link")
	check(t, "warnings", body.Warnings, nil)
}

func TestAliasesLeaveTheHashAndTheBuiltInsAlone(t *testing.T) {
	const text = oneBoard + "outputs: [{label: left, type: dc}]"
	body, err := Load(folder{"robot.yaml": text}, "robot.yaml", aliases)
	if err != nil {
		t.Fatal(err)
	}
	check(t, "hash", body.Hash, mustLoad(t, text).Hash)

	if body, err = Load(nil, "isaac", aliases); err != nil {
		t.Fatal(err)
	}
	check(t, "built-in", body, mustLoadFrom(t, nil, "isaac"))
}
