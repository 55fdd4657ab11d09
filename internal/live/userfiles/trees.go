package userfiles

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/isaac-tools/isaac-sim/boards/rules"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
)

// readTree reads a YAML or JSON map. pick chooses the part of it that counts.
func readTree(path string, pick func(root *yamlfile.Node) *yamlfile.Node) (protocol.Tree, error) {
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	var reader yamlfile.Reader
	root := reader.Parse(path, data)
	if root != nil {
		root = pick(root)
	}
	if root != nil && root.Kind != yamlfile.Map {
		root.Errorf("expected a map of \"key: value\" entries")
	}
	if err := reader.Err(); err != nil {
		return nil, err
	}
	return framespec.ReadTree(root, nil).(protocol.Tree), nil
}

// Calibration reads a part of the calibration tree, or that section of a body file.
func Calibration(path string) (protocol.Tree, error) {
	return readTree(path, func(root *yamlfile.Node) *yamlfile.Node { return cmp.Or(root.Get("calibration"), root) })
}

// Provisioning reads a network configuration. Its known keys are text even
// where YAML would see a number, as in "psk: 01234567".
func Provisioning(path string) (protocol.Tree, error) {
	return readTree(path, func(root *yamlfile.Node) *yamlfile.Node {
		for _, field := range root.Fields {
			isScalar := field.Value.Kind == yamlfile.Number || field.Value.Kind == yamlfile.Bool
			if isScalar && (field.Key.Text == "ssid" || protocol.IsSecret(field.Key.Text)) {
				field.Value.Kind = yamlfile.String
			}
		}
		return root
	})
}

// Skill reads a rule bundle, or else the built-in of that name.
func Skill(path string) ([]byte, error) {
	data, err := ReadUpTo(path, rules.MaxBytes)
	if builtIn, ok := rules.BuiltIn(path); ok && errors.Is(err, fs.ErrNotExist) {
		return builtIn, nil
	}
	return data, err
}
