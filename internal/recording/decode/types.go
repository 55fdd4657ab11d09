package decode

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// TypeName is the name of a type byte or, if the profile has none, "0x" and its hex.
func TypeName(profile *protocol.Profile, id byte) string {
	if t, known := profile.Type(id); known {
		return t.String()
	}
	return fmt.Sprintf("0x%02X", id)
}

// TypeSet is indexed by type byte.
type TypeSet [256]bool

// ParseTypes reads type names, in any case, and type bytes such as 0x99.
func ParseTypes(profile *protocol.Profile, names []string) (*TypeSet, error) {
	var known []string
	ids := map[string]byte{}
	for i, name := range protocol.TypeNames() {
		if id, exists := profile.ID(protocol.Type(i)); exists {
			known, ids[name] = append(known, name), id
		}
	}
	set := new(TypeSet)
	for _, name := range names {
		name = strings.TrimSpace(name)
		if match, ok := suggest.Match(name, known); ok {
			set[ids[match]] = true
		} else if id, err := strconv.ParseUint(name, 0, 8); err == nil {
			set[id] = true
		} else {
			return nil, fmt.Errorf("there is no type %q; %s", name, suggest.Fix(name, known))
		}
	}
	return set, nil
}
