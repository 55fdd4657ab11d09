package framespec

import (
	"slices"
	"strings"
	"unicode"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Shown writes a part of a scenario on one line, without provisioning secrets
// or passwords.
func Shown(node *yamlfile.Node) string { return redacted(node, nil).Flow() }

var hidden = &yamlfile.Node{Kind: yamlfile.String, Text: plaintext.Hidden}

// redacted copies a node. passwords are those of the command that it is a word of.
func redacted(node *yamlfile.Node, passwords []string) *yamlfile.Node {
	if spellsSecret(node) {
		return hidden
	}
	clean := *node
	clean.Items, clean.Fields = slices.Clone(node.Items), slices.Clone(node.Fields)
	if text := plaintext.Redact(node.Text, passwords...); text != node.Text {
		clean.Kind, clean.Text = yamlfile.String, text
	}
	words := make([]string, len(node.Items))
	for i, item := range node.Items {
		words[i] = item.Text
	}
	passwords = plaintext.Passwords(words...)
	for i, item := range node.Items {
		clean.Items[i] = redacted(item, passwords)
	}
	for i, field := range node.Fields {
		clean.Fields[i].Value = redacted(field.Value, nil)
		if cbortree.IsSecret(field.Key.Text) {
			clean.Fields[i].Value = hidden
		}
	}
	return &clean
}

// spellsSecret reports whether text, hex or a list of bytes has a secret's key
// inside, and so perhaps its value.
func spellsSecret(node *yamlfile.Node) bool {
	words := strings.FieldsFunc(node.Text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) > 1 && slices.ContainsFunc(words, cbortree.IsSecret) {
		return true
	}
	data, _ := ParseHex(node.Text)
	for _, item := range node.Items {
		number, _ := item.AsNumber()
		data = append(data, byte(number))
	}
	// A LOG is suspect only for what its payload holds.
	profile := protocol.DefaultProfile()
	log, _ := profile.ID(protocol.TypeLog)
	return len(data) > 0 && frametext.MayHoldSecrets(profile, protocol.AppendFrame(nil, log, 0, data[:min(len(data), protocol.MaxPayload)]))
}
