package bodies

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// folder is a working folder of file texts by path. Like the shell's file
// system, it takes absolute paths and those that start with "..".
type folder map[string]string

func (f folder) Open(name string) (fs.File, error) {
	rooted := func(name string) string {
		if !path.IsAbs(name) {
			name = path.Join("/home/work", name)
		}
		return path.Join(".", name)
	}
	files := fstest.MapFS{}
	for name, text := range f {
		files[rooted(name)] = &fstest.MapFile{Data: []byte(text)}
	}
	return files.Open(rooted(name))
}

const (
	oneBoard    = "boards: [{id: main}]\n"
	threeBoards = "boards:\n- id: main\n- id: arm\n- id: mast\n"
	threeParts  = oneBoard + "actuators: [{id: left, kind: dc_motor}, {id: neck, kind: servo}]\nsensors: [{id: imu, role: motion}]\n"
)

func loadText(text string) (*Body, error) {
	return Load(folder{"robot.yaml": text}, "robot.yaml", Options{})
}

func mustLoad(t *testing.T, text string) *Body {
	t.Helper()
	return mustLoadFrom(t, folder{"robot.yaml": text}, "robot.yaml")
}

func mustLoadFrom(t *testing.T, files folder, name string) *Body {
	t.Helper()
	body, err := Load(files, name, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func check[T any](t *testing.T, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	// Keys follow from ids, and have a test of their own.
	options = append(options, cmp.FilterPath(func(path cmp.Path) bool { return path.Last().String() == ".Key" }, cmp.Ignore()))
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Board{}), cmp.Options(options)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// checkReport wants one line that starts with at, and has cause and then fix.
func checkReport(t *testing.T, report, at, cause, fix string) {
	t.Helper()
	_, afterCause, hasCause := strings.Cut(report, cause)
	if !strings.HasPrefix(report, at) || !hasCause || !strings.Contains(afterCause, fix) || strings.Contains(report, "\n") {
		t.Errorf("got:\n%s\nwant one line: %s … %s … %s", report, at, cause, fix)
	}
}

// numbered repeats a format that takes one number.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestMistakes(t *testing.T) {
	const links = threeBoards + "buses:\n- {id: a, type: uart, peer: arm}\n- {id: m, type: uart, peer: mast}\n"
	for _, test := range []struct {
		text       string
		line       int
		cause, fix string
	}{
		{"", 1, "no boards", "boards: [{id: main}]"},
		{"boards: []", 1, "no boards", "add one"},
		{"- id: main", 1, "expected a map", "found a list"},
		{"boards: {id: main}", 1, "expected a list", `"- "`},
		{"boards:\n- main", 2, "expected a map", `found "main"`},
		{"boards:\n\t- id: main", 2, "a tab", "spaces"},
		{oneBoard + oneBoard, 2, `"boards" is already on line 1`, "keep one"},
		{"boards:\n- transport: ble", 2, `"id" is missing`, "id: main"},
		{"boards:\n- id: ' '", 2, "one line of text", "short name"},
		{"boards:\n- id: tête", 2, "not ASCII", "without accents"},
		{"boards:\n- id: seventeen_letters", 2, "17 bytes long, and HELLO holds 16", "shorten"},
		{"boards:\n- id: main\n- id: main", 3, "already used at robot.yaml:2", "rename"},
		{"boards:\n" + numbered("- id: b%d\n", 65), 66, "65 boards, and the limit is 64", "remove"},

		{oneBoard + "sensor: []", 2, `unknown key "sensor"`, `did you mean "sensors"?`},
		{oneBoard + "extend: isaac", 2, `unknown key "extend"`, `"extends"`},
		{"boards:\n- id: main\n  transports: [ble]", 3, `unknown key "transports"`, `"transport"`},
		{"boards:\n- id: main\n  role: display", 3, `unknown key "role"`, `"roles"`},
		{oneBoard + "actuators:\n- {id: a, kidn: servo}", 3, `unknown key "kidn"`, `"kind"`},
		{oneBoard + "actuators:\n- {ID: a, kind: servo}", 3, `unknown key "ID"`, `"id"`},
		{oneBoard + "sensors:\n- {id: a, role: light, rateHz: 5}", 3, `unknown key "rateHz"`, `"rate_hz"`},

		{oneBoard + "actuators:\n- {id: a, type: servo}", 3, `"kind" is missing`, "body_aliases"},
		{oneBoard + "sensors:\n- {id: a}", 3, `"role" is missing`, "role: motion"},
		{oneBoard + "actuators:\n- {id: a, kind: servo, board: mian}", 3, `no board "mian"`, `did you mean "main"?`},
		{oneBoard + "actuators:\n- {id: a, kind: dc_motor, encoder: maybe}", 3, "expected true or false", "maybe"},
		{oneBoard + "sensors:\n- {id: a, role: light, rate_hz: 0}", 3, "out of range", "0.001 to 1000"},
		{oneBoard + "actuators: [{id: a, kind: servo}]\nsensors: [{id: a, role: light}]", 3, "already used at robot.yaml:2", "rename"},
		{oneBoard + "sensors: [{role: light, id: " + strings.Repeat("x", 65) + "}]", 2, "limit of 64 bytes", "shorten"},
		{oneBoard + "actuators:\n" + numbered("- {id: a%d, kind: servo}\n", 257), 259, "257 actuators, and the limit is 256", "remove"},
		{oneBoard + "sensors:\n" + numbered("- {id: s%d, role: light}\n", 257), 259, "257 sensors, and the limit is 256", "remove"},

		{"boards:\n- id: main\n- id: arm", 3, `"arm" has no bus`, "type: uart, board: main, peer: arm"},
		{"boards:\n- id: main\n- id: arm\nbuses: [{id: i, type: i2c, peer: arm}]", 3, "has no bus", "type: uart"},
		{links + "- {id: x, type: uart, board: arm, peer: mast}", 8, `secondaries "arm" and "mast"`, `to "main" alone`},
		{links + "- {id: x, type: uart, board: arm, peer: main}", 8, `cycle, as "a" already links`, "remove one"},
		{links + "- {id: x, type: uart, board: arm, peer: arm}", 8, `links "arm" to itself`, "name the primary"},
		{links + "- {id: x, type: uart, peer: msat}", 8, `no board "msat"`, `"mast"`},
		{links + "- {id: a, type: spi}", 8, "already used at robot.yaml:6", "rename"},
		{strings.Replace(links, "id: m, ", "", 1), 7, `"id" is missing`, "id: link"},
		{strings.Replace(links, "id: m, ", "id: m, baud: 12, ", 1), 7, "12 is out of range", "300 to 20000000"},

		{threeParts + "calibration: {motors: {lfet: {}}}", 4, `no actuator "lfet"`, `"left"`},
		{threeParts + "calibration: {motors: {neck: {}}}", 4, `"neck" is a servo`, "move it"},
		{threeParts + "calibration: {motor: {}}", 4, `unknown key "motor"`, `"motors"`},
		{threeParts + "calibration: {servos: {neck: {centre_us: 1500}}}", 4, `unknown key "centre_us"`, `"center_us"`},
		{threeParts + "calibration: {servos: {neck: {min_us: 2600}}}", 4, "min_us 2600 and max_us 2500", "smaller"},
		{threeParts + "calibration: {servos: {neck: {center_us: 400}}}", 4, "center_us 400", "500 to 2500"},
		{threeParts + "calibration: {servos: {neck: {max_us: wide}}}", 4, "expected a number", "wide"},
		{threeParts + "calibration: {motors: {left: {deadband: 1001}}}", 4, "out of range", "0 to 1000"},
		{threeParts + "calibration: {imu: {gyro_offset: [0, 0]}}", 4, "a list of 3 numbers", "each axis"},

		{threeParts + "sim: {chasis: {}}", 4, `unknown key "chasis"`, `"chassis"`},
		{threeParts + "sim: {chassis: {colour: red}}", 4, `unknown key "colour"`, "use one of mass"},
		{threeParts + "sim: {chassis: {mass: 450}}", 4, "450 has no unit", "450g"},
		{threeParts + "sim: {chassis: {mass: 450mm}}", 4, "wrong unit", "g, kg"},
		{threeParts + "sim: {cell: {soc: 120%}}", 4, "out of range", "0% to 100%"},
		{threeParts + "sim: {cell: {model: lead-acid}}", 4, `unknown model "lead-acid"`, "lipo-pouch"},
		{threeParts + "sim: {parts: {imo: {}}}", 4, `no part "imo"`, "imu, left, neck"},
		{threeParts + "sim: {parts: {left: {model: sg90}}}", 4, `unknown model "sg90"`, "n20-50"},
		{threeParts + "sim: {parts: {imu: {follows: left}}}", 4, `unknown key "follows"`, "use one of model"},
		{oneBoard + "sensors: [{id: e, role: encoder}]\nsim: {parts: {e: {follows: left}}}", 3, `no actuator "left"`, "none"},
		{threeParts + "sim: {boards: {head: {}}}", 4, `no board "head"`, "main"},
		{threeParts + "sim: {boards: {main: {firmware: esp32}}}", 4, `unknown firmware "esp32"`, "esp32-scaffold"},
		{threeParts + "sim: {boards: {main: {revision: 1.4}}}", 4, `unknown revision "1.4"`, "1.0 to 1.3"},
		{threeParts + "sim: {boards: {main: {hw_rev: 256}}}", 4, "out of range", "0 to 255"},
		{threeParts + "sim: {boards: {main: {firmware_image: fw.bin}}}", 4, "cannot read the firmware image", "fw_crc"},
		{threeParts + "sim: {boards: {main: {fw_crc: 1, firmware_image: fw.bin}}}", 4, "both give", "keep one"},
		{threeParts + "sim: {body_hash: 0x1234}", 4, "not a 32-byte hash", "64 hex digits"},
	} {
		t.Run(test.cause, func(t *testing.T) {
			_, err := loadText(test.text)
			checkReport(t, fmt.Sprint(err), fmt.Sprintf("robot.yaml:%d: ", test.line), test.cause, test.fix)
		})
	}
}

func TestMistakesAreReportedTogether(t *testing.T) {
	_, err := loadText(threeParts + "sim:\n  chassis: {mass: 1}\n  cell: {soc: 2}")
	if report := fmt.Sprint(err); !strings.Contains(report, "robot.yaml:5: ") || !strings.Contains(report, "\nrobot.yaml:6: ") {
		t.Errorf("got %s, want both lines", report)
	}
}

func TestWarnings(t *testing.T) {
	for _, test := range []struct{ text, cause, fix string }{
		{oneBoard + "actuators: [{id: a, kind: sevro}]", `"a" has the unknown kind "sevro"`, `"servo"`},
		{oneBoard + "sensors: [{id: s, role: linear_accel}]", `"s" has the unknown role "linear_accel"`, "motion"},
		{oneBoard + "sensors: [{id: e, role: encoder}]", `nothing turns the encoder "e"`, "follows"},
		{oneBoard + "actuators: [{id: a, kind: dc_motor, role: drive_lfet}]", "drives no wheel", `"drive_left"`},
		{oneBoard + "actuators: [{id: a, kind: servo, role: drive_left}]", "drives no wheel", "dc_motor"},
		{oneBoard + "actuators: [{id: a, kind: motor}]", `unknown kind "motor"`, `did you mean "dc_motor"?`},
		{oneBoard + "sensors: [{id: s, role: bumper}]", `unknown role "bumper"`, `"touch_front"`},
		{oneBoard + "sensors: [{id: s, role: distance_raer}]", "gives no direction", `"rear"`},
		{oneBoard + "actuators: [{id: a, kind: dc_motor, role: wheel_front_left}]", "drives no wheel", "drive_left"},
		{oneBoard + "actuators: [{id: a, kind: dc_motor, role: drive_front_lfet}]", "drives no wheel", "drive_left"},
		{"extends: isaac\nsimulation: {chassis: {mass: 4kg}}", `"simulation" is ignored`, `"sim"`},
		{oneBoard + "sim: {parts: {a: {rated_voltage: 12V}}}\nactuators: [{id: a, kind: dc_motor}]", "one Li-ion cell", "3.7V"},
		{oneBoard + "calibration: {compass: {declination: 3}}", `no calibration key "compass"`, "imu"},
		{"boards:\n- {id: main, transport: [ble, lora]}", `unknown transport "lora"`, "usb-serial"},
		{"boards:\n- {id: main, roles: [displya]}", `unknown board role "displya"`, `"display"`},
	} {
		checkReport(t, strings.Join(mustLoad(t, test.text).Warnings, "\n"), "robot.yaml:2: ", test.cause, test.fix)
	}
}

func TestLabelsInRolesAreNoMistakes(t *testing.T) {
	body := mustLoad(t, oneBoard+`
actuators: [{id: a, kind: dc_motor, role: arm_left, pins: [4, 5]}, {id: b, kind: servo, role: wheel_steering},
  {id: c, kind: stepper, role: track_pan}]
sensors: [{id: s, role: distance_near, model: hc-sr04}, {id: t, role: line_black}, {id: u, role: touch_2, pins: 7}]`)
	check(t, "warnings", body.Warnings, nil)
	check(t, "own keys", body.OwnKeys, []string{"model", "pins"})
}

func TestFiguresForAnUnknownPartBlameItsKind(t *testing.T) {
	for part, fix := range map[string]string{"actuators: [{id: a, kind: motor}]": "dc_motor", "sensors: [{id: a, role: sonar}]": "distance"} {
		_, err := loadText(oneBoard + part + "\nsim: {parts: {a: {model: tt-48, noise: 1}}}")
		checkReport(t, fmt.Sprint(err), "robot.yaml:2: ", "has figures under sim.parts", fix)
	}
}

func TestUnknownPartsKeepTheirIndexes(t *testing.T) {
	body := mustLoad(t, oneBoard+`
actuators: [{id: led, kind: RGB, encoder: true}, {id: neck, kind: servo}]
sensors: [{id: gps, role: position}, {id: imu, role: motion}]`)
	check(t, "actuators", body.Actuators, []Actuator{{ID: "led", Kind: "RGB"}, {ID: "neck", Kind: Servo, Local: 1, Min: 500, Max: 2500}})
	check(t, "sensors", body.Sensors, []Sensor{{ID: "gps", Role: "position"}, {ID: "imu", Role: "motion", Class: Motion, Local: 1}})
	check(t, "physical parts", []string{body.Physics.Actuators[1].Name, body.Physics.Sensors[1].Name}, []string{"neck", "imu"})
}

func TestIndexesReach255(t *testing.T) {
	body := mustLoad(t, oneBoard+"actuators:\n"+numbered("- {id: a%d, kind: servo}\n", 256))
	check(t, "the last index", body.Actuators[255].Local, 255)
}

func TestBuses(t *testing.T) {
	body := mustLoad(t, threeBoards+`
buses:
- {id: up, type: UART, board: arm, peer: main, baud: 115200}
- {id: down, type: uart, peer: mast}
- {id: console, type: uart, board: arm}
- {type: i2c, board: nowhere, peer: imu}`)
	check(t, "buses", []Bus{body.Boards[1].Bus, body.Boards[2].Bus}, []Bus{{"up", "up", 115200}, {"down", "down", 921600}})
	check(t, "a secondary's transports", body.Boards[1].Transports, nil)
}

func TestRequireTransport(t *testing.T) {
	body := mustLoad(t, "name: plain\n"+oneBoard)
	if err := body.RequireTransport(USBSerial); err != nil {
		t.Error(err)
	}
	checkReport(t, fmt.Sprint(body.RequireTransport(BLE)), "robot.yaml:2: ", `"main" has no ble`, `"transport: [usb-serial, ble]"`)

	const fix = "boards: [{id: controller, transport: [usb-serial, wifi-mqtt]}]"
	err := mustLoadFrom(t, nil, "arm").RequireTransport(WiFiMQTT)
	checkReport(t, fmt.Sprint(err), "<built-in>/arm.yaml:5: ", "extends: arm.yaml", fix)
	if err := mustLoad(t, "extends: arm.yaml\n"+fix).RequireTransport(WiFiMQTT); err != nil {
		t.Errorf("the fix does not work: %v", err)
	}
}

func TestFindingFiles(t *testing.T) {
	files := folder{"rover.yaml": oneBoard, "isaac/notes.txt": "", "../my robots/Zoë 2.json": oneBoard}
	for name, want := range map[string]Body{
		"rover.yaml":                 {Name: "rover", File: "rover.yaml"},
		"rover":                      {Name: "rover", File: "rover.yaml", BuiltIn: true},
		"isaac":                      {Name: "isaac", File: "isaac.yaml", BuiltIn: true},
		"../my robots/Zoë 2.json":    {Name: "Zoë 2", File: "../my robots/Zoë 2.json"},
		"/home/my robots/Zoë 2.json": {Name: "Zoë 2", File: "/home/my robots/Zoë 2.json"},
	} {
		body := mustLoadFrom(t, files, name)
		check(t, name, Body{Name: body.Name, File: body.File, BuiltIn: body.BuiltIn}, want)
	}
	for name, fix := range map[string]string{
		"issac":              `did you mean "isaac.yaml"?`,
		"../my robots/Zoë 2": `did you mean "../my robots/Zoë 2.json"?`,
		"robots/isaac.yaml":  `did you mean "isaac.yaml"?`,
		"submarine.yaml":     "use a built-in: arm.yaml, isaac.yaml",
	} {
		_, err := Load(files, name, Options{})
		checkReport(t, fmt.Sprint(err), "there is no body file", name, fix)
	}
}

type forbidden struct{}

func (forbidden) Open(string) (fs.File, error) { return nil, fs.ErrPermission }

func TestAnUnreadableFileIsNotReplacedByABuiltIn(t *testing.T) {
	if _, err := Load(forbidden{}, "isaac.yaml", Options{}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want a permission error", err)
	}
}
