package yamlfile

import (
	"regexp"
	"strconv"
	"strings"
)

// plainText matches strings that YAML reads back as the same string unquoted.
var (
	plainText = regexp.MustCompile(`^(?:[A-Za-z_](?:[\w. -]*[\w.])?|\d[\d.]*(?:%|[gm-su-zA][a-zA-Z]*))$`)
	keywords  = regexp.MustCompile(`^(?i:true|false|null|0o\d*)$`)
)

// Flow writes the value as one line of YAML.
func (n *Node) Flow() string {
	var parts []string
	switch {
	case !n.Present():
		return "null"
	case n.Kind == List:
		for _, item := range n.Items {
			parts = append(parts, item.Flow())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Kind == Map:
		for _, field := range n.Fields {
			parts = append(parts, field.Key.Flow()+": "+field.Value.Flow())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case n.Kind == String && (!plainText.MatchString(n.Text) || keywords.MatchString(n.Text)):
		return strconv.Quote(n.Text)
	}
	return n.Text
}
