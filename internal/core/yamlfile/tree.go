package yamlfile

import (
	"strings"

	"gopkg.in/yaml.v3"
)

const tooDeep = "nested deeper than the limit of %d levels"

// size measures a tree with its aliases expanded.
type size struct {
	values, text int
}

// anchor is a built subtree that aliases share. node is nil while it is built.
type anchor struct {
	node   *Node
	size   size
	height int
}

// treeBuilder turns the parser's nodes into ours, within the limits.
type treeBuilder struct {
	reader  *Reader
	file    string
	anchors map[*yaml.Node]anchor
	size    size // so far
	deepest int
	refused bool
}

func (b *treeBuilder) build(source *yaml.Node, depth int) *Node {
	node := &Node{Pos: Pos{b.file, source.Line}, reader: b.reader}
	if source.Kind == yaml.AliasNode {
		return b.alias(source, node, depth)
	}
	before := b.size
	if !b.admit(node, size{1, len(source.Value)}, depth) {
		return node
	}
	if source.Anchor != "" {
		b.anchors[source] = anchor{}
		deepestBefore := b.deepest
		b.deepest = depth
		defer func() {
			b.anchors[source] = anchor{node, size{b.size.values - before.values, b.size.text - before.text}, b.deepest - depth}
			b.deepest = max(b.deepest, deepestBefore)
		}()
	}
	if source.Style&yaml.FlowStyle != 0 && b.refuseSplitNumbers(source) {
		return node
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
		if source.Style == 0 && hasMisplacedNoBreakSpace(source.Value) {
			node.Errorf(noBreakSpaceProblem)
		}
		if tag := source.ShortTag(); source.Value == "" && !strings.HasPrefix(tag, "!!") {
			node.Errorf("this reads as a YAML tag with no value; quote text that starts with !")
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
	case b.admit(placeholder, target.size, depth+target.height):
		return target.node
	}
	return placeholder
}

// admit counts values that reach down to depth against the limits.
func (b *treeBuilder) admit(at *Node, more size, depth int) bool {
	if b.refused {
		return false
	}
	b.size.values += more.values
	b.size.text += more.text
	b.deepest = max(b.deepest, depth)
	switch {
	case depth > maxDepth:
		at.Errorf(tooDeep, maxDepth)
	case b.size.values > maxValues:
		at.Errorf("more than the limit of %d values, with aliases expanded", maxValues)
	case b.size.text > maxText:
		at.Errorf("more than the limit of %d MiB of text, with aliases expanded", maxText>>20)
	default:
		return true
	}
	b.refused = true
	return false
}

func (b *treeBuilder) fillMap(node *Node, source *yaml.Node, depth int) {
	node.Kind = Map
	keyLines := map[string]int{}
	var merged []*Node
	for i := 0; i+1 < len(source.Content) && !b.refused; i += 2 {
		key, value := b.build(source.Content[i], depth+1), b.build(source.Content[i+1], depth+1)
		line, repeated := keyLines[key.Text]
		switch {
		case b.refused:
		case source.Content[i].ShortTag() == "!!merge":
			merged = append(merged, value.OneOrList()...)
		case key.Kind == List || key.Kind == Map:
			key.Errorf("a key must be plain text; quote a value that starts with { or [")
		case source.Content[i].Style == 0 && strings.HasSuffix(key.Text, noBreakSpace):
			key.Errorf(noBreakSpaceProblem)
		case repeated:
			key.Errorf("the key %q is already on line %d; keep one of them", key.Text, line)
		default:
			keyLines[key.Text] = key.Line
			node.Fields = append(node.Fields, Field{key, value})
		}
	}
	for _, other := range merged {
		for _, field := range other.Map() {
			if _, overridden := keyLines[field.Key.Text]; !overridden {
				keyLines[field.Key.Text] = field.Key.Line
				node.Fields = append(node.Fields, field)
			}
		}
	}
}
