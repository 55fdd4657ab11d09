package bodies

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

func TestBuiltInsLoadWithoutWarnings(t *testing.T) {
	names := BuiltInNames()
	if want := []string{"arm.yaml", "isaac.yaml", "line-follower.yaml", "rover.yaml"}; !slices.Equal(names, want) {
		t.Fatalf("the built-ins are %q, want %q", names, want)
	}
	for _, name := range names {
		body, err := Load(nil, yamlfile.Stem(name), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(body.Warnings) > 0 {
			t.Errorf("%s warns: %q", name, body.Warnings)
		}
		if body.Name != yamlfile.Stem(name) || body.File != name || body.BaseFile != name || !body.BuiltIn || !body.BaseBuiltIn {
			t.Errorf("%s is described as %+v", name, body)
		}
		if err := body.RequireTransport(USBSerial); err != nil {
			t.Error(err)
		}
	}
}

func TestIsaac(t *testing.T) {
	body, err := Load(nil, "isaac.yaml", Options{})
	if err != nil {
		t.Fatal(err)
	}
	check(t, "actuators", body.Actuators, []Actuator{
		{ID: "left", Kind: DCMotor, Role: "drive_left", Encoder: true, Min: -1000, Max: 1000},
		{ID: "right", Kind: DCMotor, Role: "drive_right", Local: 1, Encoder: true, Min: -1000, Max: 1000},
		{ID: "neck", Kind: Servo, Local: 2, Min: 500, Max: 2500},
	})
	var sensors []string
	for _, sensor := range body.Sensors {
		sensors = append(sensors, sensor.ID+" "+string(sensor.Class))
	}
	check(t, "sensors", sensors, []string{
		"imu motion", "front distance", "vbat battery", "soc battery_soc", "current battery_current",
		"ntc battery_temperature", "charger charger_state", "talk button", "a button", "b button",
	})
	head := body.Boards[0]
	check(t, "transports", head.Transports, []Transport{USBSerial, WiFiMQTT, BLE})
	check(t, "roles", head.Roles, []BoardRole{Display, Identity, Speaker, Microphone})
	check(t, "firmware", head.Firmware, Isaac)
}

func TestRoverInterleavesItsBoards(t *testing.T) {
	body, err := Load(nil, "rover", Options{})
	if err != nil {
		t.Fatal(err)
	}
	var actuators, sensors [][]int
	var buses []Bus
	for index, board := range body.Boards {
		actuators, sensors, buses = append(actuators, board.Actuators), append(sensors, board.Sensors), append(buses, board.Bus)
		for local, global := range board.Actuators {
			check(t, "an actuator's place", [2]int{body.Actuators[global].Board, body.Actuators[global].Local}, [2]int{index, local})
		}
		for local, global := range board.Sensors {
			check(t, "a sensor's place", [2]int{body.Sensors[global].Board, body.Sensors[global].Local}, [2]int{index, local})
		}
	}
	check(t, "actuator maps", actuators, [][]int{{0, 2}, {1, 4}, {3, 5}})
	check(t, "sensor maps", sensors, [][]int{{0, 3, 6}, {1, 4}, {2, 5}})
	check(t, "buses", buses, []Bus{{}, {"arm_link", "arm_link", 921600}, {"mast_link", "mast_link", 460800}})
}

func TestTheManualsExamplesLoad(t *testing.T) {
	manual, err := os.ReadFile("../docs/bodies.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		check(t, "warnings", mustLoad(t, string(example[1])).Warnings, nil)
	}
}
