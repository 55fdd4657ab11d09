package fileschema

import (
	"math"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// profile takes its names and descriptions from the default profile.
func profile(d definitions) *schema {
	data, _ := protocol.ProfileText("", nil) // the default is valid
	defaults := new(yamlfile.Reader).Parse("", data)
	section := func(key string, value *schema) *schema {
		s := closedMap(keys{})
		value = d.define(key, func() *schema { return orEmpty(value) })
		var names []string
		for _, entry := range defaults.Get(key).Map() {
			names = append(names, entry.Key.Text)
			s.Properties[entry.Key.Text] = value.doc("By default " + entry.Value.Flow() + ".")
		}
		s.ByPattern = keys{namePattern(names...): value}
		return s
	}
	code, wireType := integer(0, math.MaxUint8), choice(protocol.ScalarNames()...)
	entries := listOf(text()).doc("The fields of each repeated entry.")
	known := keys{
		"types":        section("types", code),
		"layouts":      section("layouts", listOf(mapOr(closedMap(keys{"entries": entries, "readings": entries}), ofType("string")))),
		"errors":       section("errors", code),
		"display_ops":  section("display_ops", integer(0, math.MaxUint16)),
		"events":       section("events", integer(0, math.MaxUint16)),
		"charger_bits": section("charger_bits", integer(0, 31)),
		"sense_kinds": mapOf(orEmpty(mapOr(closedMap(keys{
			"type":  wireType.doc("Of each value."),
			"count": integer(1, protocol.MaxValues).doc("Values in a reading."),
			"scale": oneOrList(number()).doc("The value of one step, for all or for each."),
		}, "type"), wireType))),
		"sense_roles": section("sense_roles", closedMap(keys{
			"kind":    code.doc("Its SENSE kind, unless the protocol states it."),
			"unit":    text().doc("Of the reading on the wire."),
			"scale":   orEmpty(number()).doc("Multiplies the reading."),
			"rate_hz": orEmpty(number()).doc("Overrides stream_hz."),
		})),
		"stream_hz":  between(protocol.MinStreamHz, protocol.MaxStreamHz),
		"board_ping": orEmpty(d.quantity("s")),
		"body_aliases": closedMap(keys{
			"keys":   mapOf(text()).doc("From your keys to ours."),
			"values": mapOf(text()).doc("From your kinds, roles, transports and bus types to ours."),
		}),
	}
	lines := strings.Split(string(data), "\n")
	for _, field := range defaults.Map() {
		known[field.Key.Text] = known[field.Key.Text].doc(closingComment(lines[:field.Key.Line-1]))
	}
	return closedMap(known).doc("The entries of the wire profile that differ from the default.")
}

// closingComment returns the comment that some lines end with.
func closingComment(lines []string) string {
	comment := ""
	for at := len(lines) - 1; at >= 0 && strings.HasPrefix(lines[at], "# "); at-- {
		comment = lines[at][len("# "):] + "\n" + comment
	}
	return strings.TrimSpace(comment)
}
