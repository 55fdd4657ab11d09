// Package check is the work of `isaac-sim check`: telling what kind of file it
// was given, describing a body, and trying a wire profile on real frames.
package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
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
	hasAny := func(keys ...string) bool {
		for _, field := range root.Map() {
			if _, ok := suggest.Closest(field.Key.Text, keys); ok {
				return true
			}
		}
		return false
	}
	switch {
	case err == nil && root != nil && !root.Present():
		return Empty
	case root.Get("boards") != nil || root.Get("extends") != nil:
		return Body
	case hasAny("steps", "faults", "always", "never", "thresholds", "chaos", "body", "duration"):
		return Scenario
	case hasAny(protocol.ProfileKeys()...):
		return Profile
	case hasAny(worlds.Keys()...), root.Present() && root.Kind == yamlfile.Map && len(root.Fields) == 0:
		return World
	}
	return Unknown
}
