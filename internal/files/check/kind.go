// Package check implements `isaac-sim check`. It tells what kind of file it was
// given, describes a body, and tries a wire profile on real frames.
package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// Kind is a kind of file that users write.
type Kind int

// The kinds of file.
const (
	Unknown Kind = iota
	Empty        // nothing but comments and blank lines
	Body
	Profile
	Scenario
	World
	Foreign // JSON that is none of these, such as a report or a skill
)

// HasExtension reports whether a path is named as YAML or JSON.
func HasExtension(path string) bool {
	return slices.Contains(yamlfile.Extensions, strings.ToLower(filepath.Ext(path)))
}

// KindOf tells a file's kind from its top-level keys, or for a name that is no
// file, from the built-ins.
func KindOf(path string) Kind {
	data, err := userfiles.Read(path)
	if _, builtIn := scenarios.BuiltIn(path); err != nil && builtIn {
		return Scenario
	}
	if _, builtIn := worlds.BuiltIn(path); err != nil && builtIn {
		return World
	}
	root := new(yamlfile.Reader).Parse(path, data)
	if err == nil && root != nil && !root.Present() {
		return Empty
	}
	return kindOf(root)
}

// The top-level keys that tell the kinds apart.
var (
	typicalScenarioKeys = []string{"steps", "faults", "always", "never", "thresholds", "chaos", "body", "duration"}
	bodySections        = []string{"boards", "buses", "actuators", "sensors", "calibration", "sim"}
)

// kindOf prefers Scenario when in doubt. A test of a folder skips the other kinds,
// so a scenario with a mistake would otherwise go unreported.
func kindOf(root *yamlfile.Node) Kind {
	keys := keysOf(root)
	typical := keys.countSimilar(typicalScenarioKeys...)
	if keys.count("boards", "extends") > 0 {
		// A body may have keys of its own, so one that a scenario also has is not enough.
		body := root.Get("body")
		if keys.countSimilar("steps") > 0 || body != nil && (!body.Present() || typical > 1) || typical > 0 && keys.count(bodySections...) == 0 {
			return Scenario
		}
		return Body
	}
	others := slices.Concat(protocol.ProfileKeys(), worlds.Keys())
	switch {
	case typical > 0, keys.countSimilar(others...) > 0 && keys.count(scenario.Keys()...) > keys.count(others...):
		return Scenario
	case keys.countSimilar(protocol.ProfileKeys()...) > 0:
		return Profile
	case keys.countSimilar(worlds.Keys()...) > 0, root.Present() && root.Kind == yamlfile.Map && len(keys) == 0:
		return World
	}
	return Unknown
}

// topKeys holds the top-level keys of a file.
type topKeys []string

func keysOf(root *yamlfile.Node) (keys topKeys) {
	for _, field := range root.Map() {
		keys = append(keys, field.Key.Text)
	}
	return keys
}

// count counts the keys that are among names.
func (k topKeys) count(names ...string) (count int) {
	for _, key := range k {
		if slices.Contains(names, key) {
			count++
		}
	}
	return count
}

// countSimilar counts the keys that are among names, or are a misspelling of one.
func (k topKeys) countSimilar(names ...string) (count int) {
	for _, key := range k {
		if _, ok := suggest.Closest(key, names); ok {
			count++
		}
	}
	return count
}
