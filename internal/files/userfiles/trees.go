package userfiles

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/calibration"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/rules"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// readTree gives read the YAML or JSON map in a file.
func readTree(path string, read func(root *yamlfile.Node) protocol.Tree) (tree protocol.Tree, err error) {
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	var reader yamlfile.Reader
	switch root := reader.Parse(path, data); {
	case root == nil:
	case root.Kind == yamlfile.Map:
		tree = read(root)
	default: // what was found may be a secret
		root.Errorf("expected a map of \"key: value\" entries")
	}
	return tree, reader.Err()
}

// Calibration reads a part of the calibration tree, or that section of a body file.
func Calibration(path string) (*protocol.CalSet, error) {
	update, err := readTree(path, func(root *yamlfile.Node) protocol.Tree {
		return calibration.ReadUpdate(cmp.Or(root.Get("calibration"), root))
	})
	if err != nil {
		return nil, err
	}
	request, err := protocol.NewCalSet(update)
	return request, Explain(path, err)
}

var textKeys = []string{"ssid", "psk", "api_base", "device_token", "voice_base", "voice_ca"}

// Provisioning reads a network configuration. Its known keys are text even
// where YAML would see a number, as in "psk: 01234567".
func Provisioning(path string) (protocol.Tree, error) {
	return readTree(path, func(root *yamlfile.Node) protocol.Tree {
		config := framespec.ReadTree(root, nil).(protocol.Tree)
		for _, field := range root.Fields {
			switch key, kind := field.Key.Text, field.Value.Kind; {
			case !slices.Contains(textKeys, key):
			case kind == yamlfile.Null || kind == yamlfile.List || kind == yamlfile.Map:
				field.Key.Errorf("%s must be text; put it in quotes, or write \"\" for none", key)
			default:
				config[key] = field.Value.Text
			}
		}
		return config
	})
}

// Skill reads a rule bundle, or else the built-in of that name. Only the board
// can judge its rules, but it cannot say where the JSON is broken.
func Skill(path string) ([]byte, error) {
	data, err := ReadText(path, rules.MaxBytes)
	if builtIn, ok := rules.BuiltIn(path); ok && errors.Is(err, fs.ErrNotExist) {
		return builtIn, nil
	} else if err != nil {
		return nil, err
	}
	return data, yamlfile.CheckJSON(path, data)
}
