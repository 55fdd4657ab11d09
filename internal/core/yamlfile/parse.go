// Package yamlfile reads the YAML and JSON files that users write into a tree
// that knows where each value came from, with aliases and merge keys resolved,
// and reports mistakes by file, line, cause and likely fix.
package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"gopkg.in/yaml.v3"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// Limits on one file, far above real use. The parser reads a whole file before
// the others can be checked, so MaxBytes is what keeps every refusal quick.
const (
	MaxBytes  = 1 << 20
	maxDepth  = 64
	maxValues = 1_000_000 // with aliases expanded
	maxText   = 16 << 20  // bytes of keys and values, with aliases expanded
)

// ReadFile returns the text of a file as UTF-8. If the file is larger than
// MaxBytes, it returns just over MaxBytes of it, not decoded, for Parse to refuse.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if len(data) > MaxBytes {
		return data, err
	}
	return plaintext.Decode(data), err
}

// Parse reads one document. file is the name that problems will show. The
// result is nil, with a problem recorded, if data cannot be parsed; an empty
// file gives a Null node.
func (r *Reader) Parse(file string, data []byte) *Node {
	if len(data) > MaxBytes {
		r.Errorf(Pos{File: file}, "the file is larger than the limit of %d MiB", MaxBytes>>20)
		return nil
	}
	data = plaintext.Decode(data)
	documents, err := decode(data)
	if err != nil {
		r.syntaxError(file, data, err)
		return nil
	}
	before := r.Count()
	root := &Node{Pos: Pos{file, 1}, reader: r}
	builder := treeBuilder{reader: r, file: file, anchors: map[*yaml.Node]anchor{}}
	for _, document := range documents {
		node := builder.build(document, 0)
		if node.Kind == Null {
			continue
		}
		if root.Kind != Null {
			r.Errorf(node.Pos, "a second document starts here; keep one document in a file")
			break
		}
		root = node
	}
	if r.Count() > before {
		return nil
	}
	return root
}

// decode returns the top node of each document.
func decode(data []byte) ([]*yaml.Node, error) {
	if isJSON(data) {
		document, err := decodeJSON(data)
		return []*yaml.Node{document}, err
	}
	// The parser reads YAML 1.2 but refuses a file that says so.
	if rest, ok := bytes.CutPrefix(data, []byte("%YAML 1.2")); ok {
		data = append([]byte("%YAML 1.1"), rest...)
	}
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document.Content[0])
	}
}
