package worlds

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
)

func loadText(text string) (*physics.World, error) {
	return Load(fstest.MapFS{"w.yaml": {Data: []byte(text)}}, "w.yaml")
}

func mustLoad(t testing.TB, text string) *physics.World {
	t.Helper()
	world, err := loadText(text)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func builtIn(t testing.TB, name string) *physics.World {
	t.Helper()
	world, err := Load(nil, name)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestTheRoomIsTheDefaultWorld(t *testing.T) {
	if !reflect.DeepEqual(builtIn(t, "room"), physics.DefaultWorld()) {
		t.Error("room.yaml and physics.DefaultWorld differ")
	}
}

func TestAMissingFileGetsASuggestion(t *testing.T) {
	const want = `there is no world file "mase.yaml"; did you mean "maze.yaml"?`
	if _, err := Load(nil, "mase.yaml"); fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEveryKeyIsRead(t *testing.T) {
	got := mustLoad(t, `
walls: {points: [[0, 0], [1m, 0]], at: [2m, 0], angle: 90deg}
obstacles: [{points: [[1m, 1m], [2m, 1m], [1m, 2m], [1m, 1m]]}]
table: {size: [8m, 6m], height: 40cm}
lines: [{points: [[0, 0], [1m, 0], [0, 1m], [0, 0]], width: 5cm, shade: 70%}]
lights: [{at: [1m, 0], brightness: 20%, reach: 2m}]
dock: {at: [-1m, 0], heading: 180deg, reach: 1cm, alignment: 0.5rad}
starts: [{at: [0, 1m]}, {at: [0, 2m], heading: -1rad}]
floor: 30%
ambient_light: 0
temperature: 5°C
shared: yes
spacing: 1m`).Layout
	v := func(x, y float64) physics.Vector { return physics.Vector{X: x, Y: y} }
	want := physics.Layout{
		Walls:  append(physics.Path{v(2, 0), v(2, 1)}.Segments(false), physics.Path{v(1, 1), v(2, 1), v(1, 2)}.Segments(true)...),
		Solids: []physics.Path{{{X: 1, Y: 1}, {X: 2, Y: 1}, {X: 1, Y: 2}}},
		Table:  physics.Table{Outline: physics.Path{v(-4, -3), v(4, -3), v(4, 3), v(-4, 3)}, Height: 0.4},
		Lines:  []physics.FloorLine{{Path: physics.Path{v(0, 0), v(1, 0), v(0, 1), v(0, 0)}, Closed: true, Width: 0.05, Shade: 0.7}},
		Lamps:  []physics.Lamp{{At: v(1, 0), Brightness: 0.2, Reach: 2}},
		Dock:   physics.Dock{Pose: physics.Pose{X: -1, Heading: math.Pi}, Reach: 0.01, Alignment: 0.5},
		Starts: []physics.Pose{{Y: 1}, {Y: 2, Heading: -1}},
		Floor:  0.3, Temperature: 278.15, Shared: true, Spacing: 1,
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestCurvesHaveTheirLength(t *testing.T) {
	for shape, want := range map[string]float64{
		"radius: 1m":                     2 * math.Pi,
		"size: [4m, 2m], rounding: 50cm": 8 + math.Pi,
		"size: [2m, 2m], rounding: 9m":   2 * math.Pi,
		"points: [[0, 1m], [1m, 1m], [2m, 1m], [2m, -1m]], rounding: 50cm": 3 + math.Pi/4,
	} {
		got := 0.0
		for _, wall := range mustLoad(t, "walls: [{"+shape+"}]").Walls {
			got += math.Hypot(wall.To.X-wall.From.X, wall.To.Y-wall.From.Y)
		}
		if math.Abs(got-want) > 0.003 {
			t.Errorf("%s is %v m long, want %v", shape, got, want)
		}
	}
}

func TestMistakesGiveTheirLineAndFix(t *testing.T) {
	for text, want := range map[string]string{
		"wals: []":                                     `w.yaml:1: unknown key "wals"; did you mean "walls"?`,
		"# nothing":                                    "w.yaml:1: the file is empty",
		"- 1":                                          "w.yaml:1: expected a map",
		"walls:\n- {sise: [1m, 1m]}":                   `w.yaml:2: unknown key "sise"; did you mean "size"?`,
		"walls:\n- {size: [1, 1m]}":                    "w.yaml:2: 1 has no unit",
		"walls:\n- {size: 1m}":                         "w.yaml:2: expected two lengths; write them like [40cm, 25cm]",
		"walls:\n- {size: [0, 1m]}":                    "w.yaml:2: 0 is out of range",
		"walls:\n- {at: [1m, 1m]}":                     "w.yaml:2: a shape needs exactly one of",
		"walls:\n- {radius: 1m, points: []}":           "w.yaml:2: a shape needs exactly one of",
		"walls:\n- {points: [[0, 0], [0, 0]]}":         "w.yaml:2: this shape needs at least 2 different points",
		"table: {points: [[0, 0], [1m, 0]]}":           "w.yaml:1: this shape needs at least 3",
		"table: {radius: 1m, rounding: 1cm, points: }": "w.yaml:1: a shape needs exactly one of",
		"lights: [{reach: 1m}]":                        `w.yaml:1: "at" is missing`,
		"obstacles: [{radius: 1m}]":                    "w.yaml:1: the default start, [0, 0], is inside the obstacle of line 1; add one like",
		"table: {radius: 1m}\ndock: {at: [2m, 0]}":     "w.yaml:2: the dock is off the table; move it",
		"walls: {size: [2m, 2m]}\nstarts:\n- at: [0, 0]\n- at: [1m, 0]":       "w.yaml:4: this start is on a wall",
		"lights:\n" + strings.Repeat("- at: [0, 0]\n", 65):                    "w.yaml:66: more than the limit of 64 lights",
		"walls:\n" + strings.Repeat("- radius: 1m\n", 2000):                   "w.yaml:1564: the shapes up to here have more than the limit of 100000 points",
		"table: {points: [" + strings.Repeat("[0, 0], [1m, 0], ", 200) + "]}": "w.yaml:1: the table's outline has 400 points",
	} {
		if _, err := loadText(text); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.60q: got %v, want only %s", text, err, want)
		}
	}
}

func TestTheManualCoversEveryKeyAndItsExamplesLoad(t *testing.T) {
	manual, err := os.ReadFile("../docs/worlds.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Concat(Keys(), BuiltInNames()) {
		if !strings.Contains(string(manual), "| `"+name+"` |") {
			t.Errorf("the manual has no row for %s", name)
		}
	}
	examples := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		mustLoad(t, string(example[1]))
	}
}

func FuzzLoad(f *testing.F) {
	for _, name := range BuiltInNames() {
		text, _ := BuiltIn(name)
		f.Add(string(text))
	}
	f.Add("lines: {closed: true, rounding: 1m, points: [[0, 0], [1e-320m, 0], [0, 1e-9m]]}")
	body := extended(f, watchful)
	f.Fuzz(func(t *testing.T, text string) {
		world, err := loadText(text)
		if err != nil {
			if problem, ok := errors.AsType[yamlfile.Problem](err); !ok || problem.File == "" {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		r := newRobot(body, world, 0)
		if err := physics.NewArena(world).Add(r); err != nil {
			t.Fatal(err)
		}
		drive(r, 1, 0.9)
		for range 100 {
			r.Step()
		}
		sum := r.Pose().X + r.Pose().Y + r.Laps()
		for sensor := range body.Sensors {
			sum += read(r, sensor)
		}
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Errorf("the pose and readings sum to %v", sum)
		}
	})
}
