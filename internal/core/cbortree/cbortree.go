// Package cbortree reads and writes the CBOR maps of calibration and
// provisioning, and keeps their secrets from being shown.
package cbortree

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

// Tree is a CBOR map with text keys. It is the same type as protocol.Tree.
type Tree = map[string]any

// ErrNotAMap reports a payload that is valid CBOR, but not a map.
var ErrNotAMap = errors.New("not a CBOR map")

var (
	encoder = must(cbor.EncOptions{
		Sort: cbor.SortLengthFirst,
		// By default these are written as float16, which the profile lacks.
		NaNConvert: cbor.NaNConvertNone,
		InfConvert: cbor.InfConvertNone,
	}.EncMode())
	decoder = must(cbor.DecOptions{
		DefaultMapType:       reflect.TypeFor[Tree](),
		UnrecognizedTagToAny: cbor.UnrecognizedTagContentToAny,
		TimeTagToAny:         cbor.TimeTagToRFC3339Nano,
	}.DecMode())
	// skipper only finds where items end, so it takes any depth that a frame can hold.
	skipper = must(cbor.DecOptions{MaxNestedLevels: 1024}.DecMode())
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Encode implements protocol.EncodeCBOR.
func Encode(tree Tree) ([]byte, error) { return encoder.Marshal(narrowed(tree)) }

// narrowed copies a value with each float in the type that the profile wants:
// an integer if it is integral, else float32 if that round-trips.
func narrowed(value any) any {
	switch value := value.(type) {
	case Tree:
		tree := make(Tree, len(value))
		for key, child := range value {
			tree[key] = narrowed(child)
		}
		return tree
	case []any:
		list := make([]any, len(value))
		for i, child := range value {
			list[i] = narrowed(child)
		}
		return list
	case float32:
		return narrowed(float64(value))
	case float64:
		return narrowedFloat(value)
	}
	return value
}

func narrowedFloat(value float64) any {
	integral := value == math.Trunc(value)
	switch {
	case integral && value >= 0 && value < 1<<64:
		return uint64(value)
	case integral && value < 0 && value >= -1<<63:
		return int64(value)
	case float64(float32(value)) == value || math.IsNaN(value):
		return float32(value)
	}
	return value
}

// Decode implements protocol.DecodeCBOR.
func Decode(payload []byte) (Tree, error) {
	value, err := DecodeItem(payload)
	if err != nil {
		return nil, err
	}
	tree, ok := value.(Tree)
	if !ok {
		return nil, ErrNotAMap
	}
	return tree, nil
}

// Entries returns the values of a map's text keys, still encoded. Unlike
// Decode it passes over other keys and reads no value, so that an entry
// which the caller does not know cannot make it fail.
func Entries(payload []byte) (map[string][]byte, error) {
	const majorMap, majorTag, breakCode = 5, 6, 0xFF
	item, _, err := cutItem(payload)
	if err != nil {
		return nil, fmt.Errorf("not valid CBOR: %w", err)
	}
	for item[0]>>5 == majorTag {
		item = afterHead(item)
	}
	if item[0]>>5 != majorMap {
		return nil, ErrNotAMap
	}
	entries := map[string][]byte{}
	for rest := afterHead(item); len(rest) > 0 && rest[0] != breakCode; {
		// These cannot fail, since the whole map is well-formed.
		var key, value []byte
		key, rest, _ = cutItem(rest)
		value, rest, _ = cutItem(rest)
		if name, isText := Text(key); isText {
			entries[name] = value
		}
	}
	return entries, nil
}

// cutItem splits data after its first CBOR item, which must be well-formed.
func cutItem(data []byte) (item, rest []byte, err error) {
	stream := skipper.NewDecoder(bytes.NewReader(data))
	err = stream.Skip()
	return data[:stream.NumBytesRead()], data[stream.NumBytesRead():], err
}

// afterHead drops the first byte of a well-formed item, and the 1, 2, 4 or 8
// bytes of length or tag number that may follow it (RFC 8949, section 3).
func afterHead(item []byte) []byte {
	if info := item[0] & 0x1F; info >= 24 && info <= 27 {
		return item[1+1<<(info-24):]
	}
	return item[1:]
}

// DecodeItem decodes one item, such as a value that Entries returns. It ignores
// any bytes after it.
func DecodeItem(item []byte) (any, error) {
	var value any
	if _, err := decoder.UnmarshalFirst(item, &value); err != nil {
		return nil, fmt.Errorf("not valid CBOR with text keys: %w", err)
	}
	return value, nil
}

// Text returns an encoded item's text, or false if it is not text.
func Text(item []byte) (text string, isText bool) {
	value, _ := DecodeItem(item)
	text, isText = value.(string)
	return text, isText
}

// Number returns a tree's value as a float64, if it is a number.
func Number(value any) (float64, bool) {
	switch value := value.(type) {
	case float64:
		return value, true
	case uint64:
		return float64(value), true
	case int64:
		return float64(value), true
	}
	return 0, false
}
