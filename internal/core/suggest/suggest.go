// Package suggest turns a name that was not understood into a likely fix.
package suggest

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// maxListed is how many names a fix spells out before it gives up listing.
const maxListed = 32

// Fold maps the spellings of one name (dc_motor, DC-Motor, "dc motor") to one
// string.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Match returns the entry of known that name spells, apart from case and
// separators.
func Match[S ~string](name string, known []S) (S, bool) {
	folded := Fold(name)
	for _, candidate := range known {
		if Fold(string(candidate)) == folded {
			return candidate, true
		}
	}
	return "", false
}

// Closest returns the entry of known that name is probably a misspelling of.
func Closest[S ~string](name string, known []S) (S, bool) {
	var best S
	folded := Fold(name)
	bestDistance := -1
	for _, candidate := range known {
		target := Fold(string(candidate))
		allowed := min(len(target)/4, 2)
		if len(folded) > len(target)+allowed {
			continue
		}
		distance := levenshtein.ComputeDistance(folded, target)
		if swapsNeighbours(folded, target) {
			distance = min(1, allowed)
		}
		if distance <= allowed && (bestDistance < 0 || distance < bestDistance) {
			best, bestDistance = candidate, distance
		}
	}
	return best, bestDistance >= 0
}

// swapsNeighbours reports whether a is b with two adjacent letters exchanged.
func swapsNeighbours(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Fix says what to write in place of name: the closest of known, or all of them.
func Fix[S ~string](name string, known []S) string {
	if closest, ok := Closest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	if len(known) == 0 {
		return "there are none to choose from"
	}
	if len(known) > maxListed {
		return "use one of " + Join(known[:maxListed]) + ", …"
	}
	return "use one of " + Join(known)
}

// Join lists names with commas.
func Join[S ~string](names []S) string {
	var list strings.Builder
	for i, name := range names {
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(string(name))
	}
	return list.String()
}
