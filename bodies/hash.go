package bodies

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/crypto/keccak" // its parent package brings in cgo
	"github.com/gowebpki/jcs"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// ParseHash reads 64 hex digits, with or without 0x.
func ParseHash(text string) ([32]byte, error) {
	data, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "0x"))
	if err != nil || len(data) != 32 {
		return [32]byte{}, fmt.Errorf("%.80q is not a 32-byte hash; write 64 hex digits, with or without 0x", text)
	}
	return [32]byte(data), nil
}

// RobotID returns the id of one robot of a fleet. It depends only on the body's
// hash and number, so it is the same on every run and in every shard.
func (b *Body) RobotID(number int) [32]byte {
	return keccak256(binary.BigEndian.AppendUint64(slices.Clone(b.Hash[:]), uint64(number)))
}

func keccak256(data []byte) [32]byte {
	hash := keccak.NewLegacyKeccak256()
	hash.Write(data)
	return [32]byte(hash.Sum(nil))
}

// bodyHash returns sim.body_hash, or else the Keccak-256 of the RFC 8785 JSON of
// all but sim and extends, with our values in their plain spelling.
func bodyHash(root *yamlfile.Node) ([32]byte, error) {
	if given := root.Get("sim").Get("body_hash"); given != nil {
		hash, err := ParseHash(given.Text)
		if err != nil {
			return hash, yamlfile.Problem{Pos: given.Pos, Text: err.Error()}
		}
		return hash, nil
	}
	hashed := *canonicalSpelling(root, bodyShape)
	hashed.Fields = slices.DeleteFunc(hashed.Fields, func(field yamlfile.Field) bool {
		return field.Key.Text == "sim" || field.Key.Text == "extends"
	})
	text, err := json.Marshal(jsonValue(&hashed))
	if err == nil {
		text, err = jcs.Transform(text)
	}
	if err != nil {
		return [32]byte{}, fmt.Errorf("%s: cannot hash the body: %w", root.File, err)
	}
	return keccak256(text), nil
}

// jsonValue keeps the type that the file gives a value, so "50" is not 50. A
// number that JSON cannot hold, such as .inf, counts as its text.
func jsonValue(node *yamlfile.Node) any {
	switch node.Kind {
	case yamlfile.Null:
		return nil
	case yamlfile.Bool:
		return strings.EqualFold(node.Text, "true")
	case yamlfile.Number:
		if number, ok := node.AsNumber(); ok {
			return number
		}
	case yamlfile.List:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			items[i] = jsonValue(item)
		}
		return items
	case yamlfile.Map:
		fields := make(map[string]any, len(node.Fields))
		for _, field := range node.Fields {
			fields[field.Key.Text] = jsonValue(field.Value)
		}
		return fields
	}
	return node.Text
}
