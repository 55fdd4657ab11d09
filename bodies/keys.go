package bodies

import (
	"strings"
	"unicode"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// Identifier returns an id as it is written in a value's name: "front-left" becomes
// "front_left", and "2nd" "_2nd". It is the Key of a part, board or bus, unless
// another has that name already; then the Key ends in an extra underscore.
func Identifier(id string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, id)
	if name == "" || unicode.IsDigit([]rune(name)[0]) {
		return "_" + name
	}
	return name
}

// keyed is a part, board or bus that needs a key.
type keyed struct {
	id  string
	key *string
	at  yamlfile.Pos
}

// assignKeys gives parts, boards and buses the names used for their values.
// The three groups share no kind of value, so a key need only be unique in its group.
func (l *loader) assignKeys() {
	var parts, boards, buses []keyed
	var takenFromParts []string
	for i := range l.body.Actuators {
		part := &l.body.Actuators[i]
		parts = append(parts, keyed{part.ID, &part.Key, l.actuatorEntries[i].Pos})
		if part.ID == "cell" { // both it and the cell have a current
			takenFromParts = append(takenFromParts, part.ID)
		}
	}
	for i := range l.body.Sensors {
		part := &l.body.Sensors[i]
		parts = append(parts, keyed{part.ID, &part.Key, l.sensorEntries[i].Pos})
	}
	for i := range l.body.Boards {
		board := &l.body.Boards[i]
		boards = append(boards, keyed{board.ID, &board.Key, board.at})
		if i > 0 {
			buses = append(buses, keyed{board.Bus.ID, &board.Bus.Key, board.at})
		}
	}
	l.assignUniqueKeys(parts, takenFromParts...)
	l.assignUniqueKeys(boards)
	l.assignUniqueKeys(buses, append([]string{"host"}, LinkNames...)...)
}

// assignUniqueKeys gives each entry a key that no other has, and that is not reserved.
func (l *loader) assignUniqueKeys(entries []keyed, reserved ...string) {
	taken := map[string]bool{}
	for _, name := range reserved {
		taken[name] = true
	}
	// Ids that are valid keys choose first, then the other ids. Any left get underscores.
	for _, mustBeExact := range []bool{true, false} {
		for _, entry := range entries {
			if name := Identifier(entry.id); *entry.key == "" && !taken[name] && (name == entry.id || !mustBeExact) {
				*entry.key, taken[name] = name, true
			}
		}
	}
	for _, entry := range entries {
		if *entry.key != "" {
			continue
		}
		name := Identifier(entry.id)
		for taken[name] {
			name += "_"
		}
		*entry.key, taken[name] = name, true
		l.warnAt(entry.at, "the name %s is taken, so the values of %q go by the name %s", Identifier(entry.id), entry.id, name)
	}
}
