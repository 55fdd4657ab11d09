// Package yamlfile reads the YAML and JSON files that users write into a tree
// that knows where each value came from, with aliases and merge keys resolved,
// and reports mistakes by file, line, cause and likely fix.
package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Limits on one file, far above real use.
const (
	MaxBytes  = 4 << 20
	MaxDepth  = 64
	MaxValues = 1_000_000 // with aliases expanded
)

// ReadFile reads a file, but no more of it than Parse needs to refuse it.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// Parse reads one document. file is the name that problems will show. The
// result is nil, with a problem recorded, if data cannot be parsed; an empty
// file gives a Null node.
func (r *Reader) Parse(file string, data []byte) *Node {
	if len(data) > MaxBytes {
		r.Errorf(Pos{File: file}, "the file is larger than the limit of %d MiB", MaxBytes>>20)
		return nil
	}
	before := r.Count()
	root := &Node{Pos: Pos{file, 1}, reader: r}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			r.syntaxError(file, data, err)
			return nil
		}
		builder := treeBuilder{reader: r, file: file, anchors: map[*yaml.Node]anchor{}}
		node := builder.build(document.Content[0], 0)
		if node.Kind == Null {
			continue
		}
		if root.Kind != Null {
			r.Errorf(node.Pos, "a second document starts here; keep one document in a file")
			return nil
		}
		root = node
	}
	if r.Count() > before {
		return nil
	}
	return root
}

var syntaxLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// syntaxFixes explains the parser's messages, by a part of their text.
var syntaxFixes = [][2]string{
	{"mapping values are not allowed", "check this line's indentation, and quote text that contains \": \""},
	{"expected ',' or ']'", "close the [ that opens here or just below, and quote items that contain brackets"},
	{"expected ',' or '}'", "close the { that opens here or just below, and quote values that contain braces or commas"},
	{"expected key", "check the indentation of the lines that follow"},
	{"expected '-' indicator", "check the indentation of the list that follows"},
	{"expected ':'", "write each entry as \"key: value\""},
	{"end of stream", "close the quotation mark"},
	{"UTF-8", "save the file as UTF-8"},
	{"cannot start any token", "quote text that starts with %, @ or `"},
}

func (r *Reader) syntaxError(file string, data []byte, err error) {
	at := Pos{File: file}
	cause := err.Error()
	if match := syntaxLine.FindStringSubmatch(cause); match != nil {
		at.Line, _ = strconv.Atoi(match[1])
		cause = cause[len(match[0]):]
	}
	// The parser blames a tab on the line before it about as often as on its own.
	number := 0
	for line := range bytes.Lines(data) {
		number++
		indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
		if number >= at.Line && bytes.ContainsRune(indent, '\t') &&
			(strings.Contains(cause, "tab") || number == at.Line && strings.Contains(cause, "any token")) {
			r.Errorf(Pos{file, number}, "a tab indents this line; YAML needs spaces")
			return
		}
	}
	for _, fix := range syntaxFixes {
		if strings.Contains(cause, fix[0]) {
			cause += "; " + fix[1]
			break
		}
	}
	r.Errorf(at, "not valid YAML: %s", cause)
}

// anchor is a built subtree that aliases share. node is nil while it is built.
type anchor struct {
	node           *Node
	values, height int
}

type treeBuilder struct {
	reader  *Reader
	file    string
	anchors map[*yaml.Node]anchor
	values  int // so far, with aliases expanded
	deepest int
	refused bool
}

func (b *treeBuilder) build(source *yaml.Node, depth int) *Node {
	node := &Node{Pos: Pos{b.file, source.Line}, reader: b.reader}
	if source.Kind == yaml.AliasNode {
		return b.alias(source, node, depth)
	}
	if !b.admit(node, 1, depth) {
		return node
	}
	if source.Anchor != "" {
		b.anchors[source] = anchor{}
		valuesBefore, deepestBefore := b.values-1, b.deepest
		b.deepest = depth
		defer func() {
			b.anchors[source] = anchor{node, b.values - valuesBefore, b.deepest - depth}
			b.deepest = max(b.deepest, deepestBefore)
		}()
	}
	switch source.Kind {
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range source.Content {
			node.Items = append(node.Items, b.build(item, depth+1))
		}
	case yaml.MappingNode:
		b.fillMap(node, source, depth)
	default:
		node.Kind, node.Text = scalarKinds[source.ShortTag()], source.Value
		if node.Kind == Null && source.ShortTag() != "!!null" {
			node.Kind = String
		}
	}
	return node
}

var scalarKinds = map[string]Kind{"!!bool": Bool, "!!int": Number, "!!float": Number}

func (b *treeBuilder) alias(source *yaml.Node, placeholder *Node, depth int) *Node {
	target := b.anchors[source.Alias]
	switch {
	case b.refused:
	case target.node == nil:
		placeholder.Errorf("the alias *%s is inside the value that it names", source.Value)
	case b.admit(placeholder, target.values, depth+target.height):
		return target.node
	}
	return placeholder
}

// admit counts values that reach down to depth against the limits.
func (b *treeBuilder) admit(at *Node, values, depth int) bool {
	if b.refused {
		return false
	}
	b.values += values
	b.deepest = max(b.deepest, depth)
	switch {
	case depth > MaxDepth:
		at.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	case b.values > MaxValues:
		at.Errorf("more than the limit of %d values, with aliases expanded", MaxValues)
	default:
		return true
	}
	b.refused = true
	return false
}

func (b *treeBuilder) fillMap(node *Node, source *yaml.Node, depth int) {
	node.Kind = Map
	firstLine := map[string]int{}
	var merged []*Node
	for i := 0; i+1 < len(source.Content) && !b.refused; i += 2 {
		key, value := b.build(source.Content[i], depth+1), b.build(source.Content[i+1], depth+1)
		line, repeated := firstLine[key.Text]
		switch {
		case source.Content[i].ShortTag() == "!!merge":
			merged = append(merged, value.OneOrList()...)
		case key.Kind == List || key.Kind == Map:
			key.Errorf("a key must be plain text; quote a value that starts with { or [")
		case repeated:
			key.Errorf("the key %q is already on line %d; keep one of them", key.Text, line)
		default:
			firstLine[key.Text] = key.Line
			node.Fields = append(node.Fields, Field{key, value})
		}
	}
	for _, other := range merged {
		for _, field := range other.Map() {
			if _, overridden := firstLine[field.Key.Text]; !overridden {
				firstLine[field.Key.Text] = field.Key.Line
				node.Fields = append(node.Fields, field)
			}
		}
	}
}
