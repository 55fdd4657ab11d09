// Package check is the work of `isaac-sim check`: telling what kind of file it
// was given, describing a body, and trying a wire profile on real frames.
package check

import (
	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Kind is a kind of file that users write.
type Kind int

// The kinds of file.
const (
	Body Kind = iota
	Profile
)

// KindOf tells a file's kind from its top-level keys. What cannot be read or
// told counts as a body, whose loader then says what is wrong.
func KindOf(path string) Kind {
	data, err := userfiles.Read(path)
	if err != nil {
		return Body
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
	if !hasAny("boards", "extends") && hasAny(protocol.ProfileKeys()...) {
		return Profile
	}
	return Body
}
