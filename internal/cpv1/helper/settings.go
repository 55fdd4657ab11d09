package helper

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const settingPrefix = "ISAAC_SIM_CPV1_"

// settings are the options of a virtual helper that its arguments do not cover.
type settings struct {
	Policy int
	// Upstream gives the native helpers' behaviour where it is laxer than the protocol page.
	Upstream bool

	Input         string // a WAV file; "" for the tone
	Loop          bool
	ToneHz, Level float64
	DeviceRate    int // of macOS capture, in hertz
	EngageAfter   time.Duration
	FirstSequence uint32

	Output string // a WAV file; "" for none
	Faults []Fault
}

// readSettings reads the ISAAC_SIM_CPV1_ entries of an environment.
func readSettings(environment []string) (settings, error) {
	s := settings{Policy: 3, ToneHz: 440, Level: 0.25, DeviceRate: 48000, EngageAfter: 100 * time.Millisecond}
	var scenario string
	readers := map[string]func(*yamlfile.Node){
		"POLICY_VERSION": func(n *yamlfile.Node) { s.Policy = int(n.Int(2, 3)) },
		"UPSTREAM":       func(n *yamlfile.Node) { s.Upstream = readSwitch(n) },
		"INPUT":          func(n *yamlfile.Node) { s.Input = n.Str() },
		"LOOP":           func(n *yamlfile.Node) { s.Loop = readSwitch(n) },
		"TONE_HZ":        func(n *yamlfile.Node) { s.ToneHz = n.Float(1, cpv1.MaxRate/2) },
		"LEVEL":          func(n *yamlfile.Node) { s.Level = n.Float(0, 1) },
		"DEVICE_RATE":    func(n *yamlfile.Node) { s.DeviceRate = int(n.Int(cpv1.MinRate, cpv1.MaxRate)) },
		"ENGAGE_AFTER":   func(n *yamlfile.Node) { s.EngageAfter = n.Duration() },
		"FIRST_SEQUENCE": func(n *yamlfile.Node) { s.FirstSequence = uint32(n.Int(0, math.MaxUint32)) },
		"OUTPUT":         func(n *yamlfile.Node) { s.Output = n.Str() },
		"SCENARIO":       func(n *yamlfile.Node) { scenario = n.Str() },
	}
	var problems yamlfile.Reader
	for _, entry := range environment {
		variable, value, _ := strings.Cut(entry, "=")
		name, ours := strings.CutPrefix(variable, settingPrefix)
		if !ours || value == "" {
			continue
		}
		if read := readers[name]; read == nil {
			problems.Errorf(yamlfile.Pos{File: variable}, "there is no such setting; %s", suggest.Fix(name, slices.Sorted(maps.Keys(readers))))
		} else if node := problems.Parse(variable, []byte(`""`)); node != nil {
			node.Text, node.Line = value, 0
			read(node)
		}
	}
	if err := problems.Err(); err != nil || scenario == "" {
		return s, err
	}
	data, err := userfiles.Read(scenario)
	if err == nil {
		s.Faults, err = LoadFaults(scenario, data)
	}
	return s, err
}

func readSwitch(n *yamlfile.Node) bool { return n.Text == "1" || n.Text != "0" && n.Bool() }
