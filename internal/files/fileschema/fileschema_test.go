package fileschema

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/worlds"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// validator compiles the schema of a kind, which checks it against its draft.
func validator(t *testing.T, kind string) func(data []byte) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(must(Text(kind)))))); err != nil {
		t.Fatal(err)
	}
	compiled := must(compiler.Compile("schema.json"))
	return func(data []byte) error {
		var reader yamlfile.Reader
		root := reader.Parse("file", data)
		if root == nil {
			t.Fatal(reader.Err())
		}
		asJSON := must(json.Marshal(framespec.ReadTree(root, nil)))
		return compiled.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))))
	}
}

func load(kind string, data []byte) (err error) {
	files := fstest.MapFS{"file": {Data: data}}
	switch kind {
	case "body":
		_, err = bodies.Load(files, "file", bodies.Options{})
	case "world":
		_, err = worlds.Load(files, "file")
	case "scenario":
		_, err = scenario.Load("file", data, scenario.Options{})
	default:
		_, err = protocol.LoadProfile("file", data)
	}
	return err
}

func TestEveryShippedFileIsValid(t *testing.T) {
	for kind, folders := range map[string][]string{
		"body": {"bodies", "bodies/testdata"}, "world": {"worlds"}, "profile": {"protocol"},
		"scenario": {"scenarios/builtin", "examples", "internal/testrun/suites/*"},
	} {
		validate := validator(t, kind)
		for _, folder := range folders {
			files := must(filepath.Glob(filepath.Join("../../..", folder, "*.yaml")))
			if len(files) == 0 {
				t.Errorf("%s has no files", folder)
			}
			for _, file := range files {
				if err := validate(must(os.ReadFile(file))); err != nil {
					t.Errorf("%s: %v", file, err)
				}
			}
		}
	}
}

func TestTopKeysAreTheLoadersAndAreDescribed(t *testing.T) {
	for kind, want := range map[string][]string{"world": worlds.Keys(), "scenario": scenario.Keys(), "profile": protocol.ProfileKeys()} {
		known := roots[kind](definitions{}).Properties
		if got := slices.Sorted(maps.Keys(known)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("the %s schema has %v, and its loader %v", kind, got, want)
		}
		for key, value := range known {
			if value.Description == "" {
				t.Errorf("%s of the %s schema has no description", key, kind)
			}
		}
	}
}

func TestEveryStepExampleIsValid(t *testing.T) {
	validate := validator(t, "scenario")
	for _, step := range scenario.StepKinds() {
		if err := validate([]byte("steps:\n- " + step.Example)); err != nil {
			t.Errorf("%s: %v", step.Example, err)
		}
	}
}

func TestSchemasAgreeWithLoaders(t *testing.T) {
	const base, step = "extends: isaac\n", "body: isaac\nsteps:\n- "
	for kind, files := range map[string]struct{ lenient, mistaken []string }{
		"body": {
			lenient: []string{
				"boards: [{id: 1, transport: USB_Serial, mcu: esp32}]\nbuses:\nnote: ours",
				base + "actuators: [{id: a1, kind: Servo, encoder: 'yes'}, {id: a2, kind: laser, encoder: {pin: 4}}]",
				base + "sensors: [{id: s1, role: Distance-Left, rate_hz: 20 Hz}, {id: s2, role: line, rate_hz: '20'}]",
				base + "calibration: {motors: {left: {deadband: '80', reverse: on}}, display: {offset_px: [1, '2']}}",
				base + "sim: {chassis: {mass: 0.5 KG}, cell: {soc: 5 %}, parts: {left: {model: N20_100}, imu: {accel_bias_x: 0}}}",
				base + "sim: {parts: {neck: {centre_pulse: 1540 µs, load: 0.5 kg·cm}, imu: {accel_bias_x: −0.1 m/s²}}}",
				"boards: [{id: a}]\nsim: {boards: {a: {revision: 1.2, firmware: ESP32_Scaffold, fw_crc: '0xBEEF'}}}",
			},
			mistaken: []string{
				"boards: {id: a}", "boards: [a]", base + "sensors: [{id: s, role: line, rate_hz: fast}]",
				base + "sim: {chasis: {}}", base + "sim: {chassis: {mass: 500}}", base + "sim: {chassis: {mass: 5mm}}",
				base + "sim: {parts: {left: {model: n21}}}", base + "sim: {parts: {left: {dedband: 5%}}}", base + "sim: {ideal: maybe}",
				"boards: [{id: a}]\nsim: {boards: {a: {revision: 2.0}}}",
			},
		},
		"world": {
			lenient: []string{"{}", "walls: {size: [3 m, '200cm']}\nstarts: {at: [0, '0'], heading: 90°}\nshared: 'Yes'\ntable:\ntemperature: 5 °C"},
			mistaken: []string{
				"wall: []", "walls: [{size: [3, 2]}]", "walls: [{size: [3m]}]", "walls: [{size: [3m, 2m], radius: 1m}]",
				"lights: [{brightness: 5%}]", "floor: 0.5",
			},
		},
		"scenario": {
			lenient: []string{
				step + "wait: 500 ms\n- wait: 1m30s\n- send: cmd-stop\n- expect: {frame: pong, within: 0.5s}\ncount: '2'\nrevision: 1.2\ntransport: USB",
				step + "fault: {on: usb, do: Half-Open, for: 1 s}\n- fault: {on: usb, do: corrupt, bits: '2', type: [ping]}",
				step + "wait: 1.5 seconds\n- wait: 1 hour 2 mins\n- wait: 0",
				step + "repeat: 2\n  steps: [{press: talk, for: 1s}]\nalways: cell.voltage > 3\nworld: {floor: 5%}",
			},
			mistaken: []string{
				step + "wait: 1s\nrevision: '1.10'", step + "wait: 500", step + "wiat: 1s", step + "{wait: 1s, tap: chassis}", step + "{expect: left.rpm > 1, within: 1s}",
				step + "expect: {within: 1s}", step + "send: PINGG", step + "send: {type: PING, mode: idle}",
				step + "fault: {on: usb, do: dorp}", step + "fault: {do: drop}", step + "fault: {on: usb, do: drop, bits: 1}",
				step + "fault: {on: usb, do: throttle}", step + "fault: {on: usb, do: drop, rate: 0.5}",
				step + "fault: {on: usb, do: drop, at: 1s}", step + "wait: 1s\ncount: 0", step + "wait: 1s\nworld: {flor: 5%}",
			},
		},
		"profile": {
			lenient: []string{"", "types: {hello: '0x81', Cal-Get: null}\nstream_hz: '25'\nboard_ping: 0.5 s\nsense_kinds: {0: I16, 7: {type: u8, scale: '2'}}"},
			mistaken: []string{
				"type: {}", "types: {HELO: 1}", "types: {HELLO: 256}", "layouts: {PING: u32 t_ms}", "layouts: {CAL_SET: []}",
				"sense_kinds: {0: u12}", "board_ping: 5",
			},
		},
	} {
		validate := validator(t, kind)
		for _, text := range slices.Concat(files.lenient, files.mistaken) {
			bySchema, byLoader := validate([]byte(text)), load(kind, []byte(text))
			if want := slices.Contains(files.lenient, text); (bySchema == nil) != want || (byLoader == nil) != want {
				t.Errorf("%s %q: want valid = %v\nschema: %v\nloader: %v", kind, text, want, bySchema, byLoader)
			}
		}
	}
}

func TestANumberWithNoUnitIsNotCalledOutOfRange(t *testing.T) {
	err := validator(t, "scenario")([]byte("steps: [wait: 1]"))
	if err == nil || strings.Contains(err.Error(), "maximum") || !strings.Contains(err.Error(), "want string") {
		t.Error(err)
	}
}
