package check

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// kindInFolder is like KindOf, for a file found in a folder. Reports, skills and other
// programs' settings are JSON too, so valid JSON needs more evidence to be ours.
func kindInFolder(path string) Kind {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return KindOf(path)
	}
	data, err := userfiles.Read(path)
	root := new(yamlfile.Reader).Parse(path, data)
	switch {
	case err != nil:
		return Unknown
	case len(data) == 0: // a shell makes the file that will take a command's output first
		return Foreign
	case root == nil && (len(data) > yamlfile.MaxBytes || json.Valid(data)):
		// Another program's file need not keep to our limits.
		if leadingKeys(data).looksLikeScenario() {
			return Scenario
		}
		return Foreign
	case root == nil:
		return Unknown
	}
	keys, kind := keysOf(root), kindOf(root)
	switch {
	case kind == Body && keys.count(bodySections...) > 0,
		kind == Profile && keys.count(protocol.ProfileKeys()...) == len(keys),
		kind == World && keys.count(worlds.Keys()...) == len(keys) && len(keys) > 0:
		return kind
	case keys.looksLikeScenario(), wrapsScenario(root):
		return Scenario
	}
	return Foreign
}

// looksLikeScenario reports whether the keys are a scenario's, rather than those of
// a similar file such as a load report.
func (k topKeys) looksLikeScenario() bool {
	return k.countSimilar("steps", "body") > 0 || k.countSimilar(typicalScenarioKeys...) > 0 && 2*k.countSimilar(scenario.Keys()...) >= len(k)
}

// wrapsScenario reports whether a scenario is an item or a value of root.
func wrapsScenario(root *yamlfile.Node) bool {
	inner := slices.Clone(root.Items)
	for _, field := range root.Fields {
		inner = append(inner, field.Value)
	}
	return slices.ContainsFunc(inner, func(node *yamlfile.Node) bool {
		keys := keysOf(node)
		return keys.count(typicalScenarioKeys...) > 1 && keys.count(scenario.Keys()...) == len(keys)
	})
}

// leadingKeys lists the top-level keys of JSON text, as far as it can be read.
func leadingKeys(data []byte) (keys topKeys) {
	decoder := json.NewDecoder(bytes.NewReader(plaintext.Decode(data)))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return keys
		}
		keys = append(keys, key)
		if decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}
