package bodies

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// growing makes files that grow in one way each, valid or not.
var growing = map[string]func(size int) folder{
	"own keys": func(size int) folder { return folder{"robot.yaml": oneBoard + numbered("key%d: 1\n", size)} },
	"JSON": func(size int) folder {
		return folder{"robot.yaml": "{" + numbered(`"key%d": 1,`+"\n", size) + `"boards": [{"id": "main"}]}`}
	},
	"buses": func(size int) folder {
		return folder{"robot.yaml": oneBoard + "buses:\n" + numbered("- {id: b%d, type: i2c}\n", size)}
	},
	"extends": func(size int) folder {
		text := numbered("key%d: 1\n", size) + "stock:\n" + numbered("- {id: p%d}\n", size)
		return folder{"robot.yaml": "extends: base.yaml\n" + text, "base.yaml": oneBoard + text}
	},
	"mistakes": func(size int) folder {
		sensors := "sensors:\n" + numbered("- {id: sensor%d, role: light}\n", min(size/10, maxParts))
		return folder{"robot.yaml": oneBoard + sensors + "sim:\n  parts:\n" + numbered("    other%d: {}\n", size)}
	},
}

// cost returns the least time of a few loads, and the bytes that one allocates.
func cost(files folder) (least time.Duration, bytes uint64) {
	const runs = 3
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	least = time.Hour
	for range runs {
		start := time.Now()
		_, _ = Load(files, "robot.yaml", Options{})
		least = min(least, time.Since(start))
	}
	runtime.ReadMemStats(&after)
	return least, (after.TotalAlloc - before.TotalAlloc) / runs
}

func TestCostGrowsLinearly(t *testing.T) {
	const small, factor = 500, 40
	for name, files := range growing {
		smallTime, smallBytes := cost(files(small))
		largeTime, largeBytes := cost(files(small * factor))
		// A busy machine slows the long run more than the short one, so the
		// bound on time is loose. Quadratic work would be 40 times linear.
		if largeBytes > 2*factor*smallBytes || largeTime > time.Second+10*factor*smallTime {
			t.Errorf("%s: %v and %d bytes grow to %v and %d", name, smallTime, smallBytes, largeTime, largeBytes)
		}
	}
}

func TestAnOversizedFileIsRefused(t *testing.T) {
	_, err := loadText(oneBoard + "#" + strings.Repeat("x", yamlfile.MaxBytes))
	checkReport(t, fmt.Sprint(err), "robot.yaml: ", "larger than the limit", "1 MiB")
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(nil, "isaac", Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, name := range BuiltInNames() {
		text, _ := BuiltIn(name)
		f.Add(string(text), false)
		f.Add("extends: "+name+"\n"+threeParts, true)
	}
	f.Add(cleanAsJSON, false)
	f.Fuzz(func(t *testing.T, text string, aliased bool) {
		var options Options
		if aliased {
			options = aliases
		}
		body, err := Load(folder{"robot.yaml": text}, "robot.yaml", options)
		if err != nil {
			if problem, ok := errors.AsType[yamlfile.Problem](err); !ok || problem.File == "" {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		for index, actuator := range body.Actuators {
			check(t, "an actuator's index", body.Boards[actuator.Board].Actuators[actuator.Local], index)
			check(t, "its physical name", body.Physics.Actuators[index].Name, actuator.ID)
		}
		for index, sensor := range body.Sensors {
			check(t, "a sensor's index", body.Boards[sensor.Board].Sensors[sensor.Local], index)
			check(t, "its physical name", body.Physics.Sensors[index].Name, sensor.ID)
		}
		for index, board := range body.Boards {
			check(t, "whether a board has a bus", board.Bus.Baud > 0, index > 0)
		}
	})
}
