package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// JSON has its own reader because the YAML parser refuses some of it, such as
// the surrogate pairs that Python writes for an emoji.

func isJSON(data []byte) bool { return json.Valid(data) && utf8.Valid(data) }

// CheckJSON says where text is not strict JSON. It is for a file that a board
// will parse, since a board cannot say.
func CheckJSON(file string, data []byte) error {
	syntax, isBroken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !isBroken {
		return nil
	}
	line := 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n"))
	return fmt.Errorf("%s: not valid JSON: %w", Pos{file, line}, syntax)
}

type jsonReader struct {
	*json.Decoder
	data   []byte
	offset int64 // of the end of the last token
	line   int   // at that offset
}

func decodeJSON(data []byte) (*yaml.Node, error) {
	reader := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	reader.UseNumber()
	return reader.value()
}

func (r *jsonReader) value() (*yaml.Node, error) {
	token, err := r.Token()
	if err != nil {
		return nil, err
	}
	r.line += bytes.Count(r.data[r.offset:r.InputOffset()], []byte("\n"))
	r.offset = r.InputOffset()

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case string:
		node.Tag, node.Value, node.Style = "!!str", token, yaml.DoubleQuotedStyle
	case json.Number:
		node.Tag, node.Value = "!!float", token.String()
	case bool:
		node.Tag, node.Value = "!!bool", fmt.Sprint(token)
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		return node, r.fill(node)
	default:
		node.Tag, node.Value = "!!null", "null"
	}
	return node, nil
}

// fill reads the items of an array, or the keys and values of an object, and
// the closing bracket.
func (r *jsonReader) fill(node *yaml.Node) error {
	for r.More() {
		item, err := r.value()
		if err != nil {
			return err
		}
		node.Content = append(node.Content, item)
	}
	_, err := r.Token()
	return err
}
