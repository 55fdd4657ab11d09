// Package formula compiles the expressions of scenarios, such as
// "left.rpm > 100 and mode == teleop", into functions that allocate nothing.
//
// Every value is a float64: 0 or 1 for a condition, a code for a name, and NaN
// while it is unknown. Anything that depends on an unknown value is unknown.
package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Limits on one expression.
const (
	maxLength = 2000 // bytes
	// maxNodes counts the middle of "a < b < c" twice, as the parser does, so
	// that nesting those cannot take exponential time.
	maxNodes = 2 * maxLength
)

// Term is a value, or a part of an expression, read from an E.
type Term[E any] struct {
	Name string // of a value
	Unit sim.Unit
	Get  func(E) float64
	// Whole is set for a count that a percentage can be compared with. It gives
	// the number that is 100%.
	Whole func(E) float64

	scale scale
}

// Names is what the names in an expression mean.
type Names[E any] interface {
	Find(name string) (Term[E], bool)
	// List gives names to suggest in place of one that was not found.
	List() []string
}

// Formula is a compiled expression.
type Formula[E any] struct {
	Term[E]
	Text string
	// Inputs are the values that it reads, once each.
	Inputs []Term[E]
}

// Explain lists the inputs as they are now, such as "left.rpm = 95 rpm".
func (f *Formula[E]) Explain(env E) string {
	parts := make([]string, len(f.Inputs))
	for i, input := range f.Inputs {
		parts[i] = input.Name + " = " + input.Unit.Format(input.Get(env))
	}
	return strings.Join(parts, ", ")
}

// AsVariable returns the term for a variable that holds the formula's value.
func (f *Formula[E]) AsVariable(name string, get func(E) float64) Term[E] {
	return Term[E]{Name: name, Unit: f.Unit, Get: get, scale: cmp.Or(f.scale, derived)}
}

// Compile checks every name and type in text.
func Compile[E any](text string, names Names[E]) (*Formula[E], error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the expression is longer than the limit of %d bytes", maxLength)
	}
	c := compiler[E]{names: names}
	source := c.replaceQuantities(text)
	tree, err := parser.Parse(source)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		fix := "write it like \"left.rpm > 100 and mode == teleop\""
		if strings.Contains(syntax.Message, `"="`) {
			fix = "compare with =="
		} else if strings.Contains(syntax.Message, `","`) {
			fix = units.CommaFix(text)
		}
		return nil, fmt.Errorf("cannot read the expression %q: %s; %s", text, c.restoreQuantities(syntax.Message), fix)
	} else if err != nil {
		return nil, err
	}
	if !isSmall(&tree.Node) {
		return nil, errors.New("the expression is too deeply nested; split it up with \"let\"")
	}
	c.noteUnits(tree.Node)
	term := c.compile(tree.Node)
	if c.err != nil {
		return nil, c.err
	}
	return &Formula[E]{Term: term, Text: text, Inputs: c.inputs}, nil
}

// CompileCondition is Compile for an expression that must be true or false,
// and that must be able to be either.
func CompileCondition[E any](text string, names Names[E]) (*Formula[E], error) {
	f, err := Compile(text, names)
	switch {
	case err != nil:
		return nil, err
	case !f.Unit.IsFlag:
		return nil, fmt.Errorf("%q is not true or false; compare it with something, like \"%s > 0\"", text, text)
	case len(f.Inputs) == 0:
		return nil, fmt.Errorf("%q reads no value, so it checks nothing", text)
	}
	return f, nil
}

type compiler[E any] struct {
	names      Names[E]
	quantities []string   // literals with units, by the number of their stand-in
	units      []sim.Unit // of the values in the comparison, or else in the expression
	inputs     []Term[E]  // so far
	latest     sim.Unit   // of the value last compiled
	err        error
}

// visitor lets a function walk a tree, children first.
type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

// isSmall reports whether a tree is within maxNodes. It wrecks one that is not,
// since a walk cannot be stopped in any other way.
func isSmall(tree *ast.Node) bool {
	nodes := 0
	ast.Walk(tree, visitor(func(node *ast.Node) {
		nodes++
		if nodes > maxNodes {
			*node = &ast.NilNode{}
		}
	}))
	return nodes <= maxNodes
}

// noteUnits makes the values in tree the ones that quantities take their unit from.
func (c *compiler[E]) noteUnits(tree ast.Node) {
	c.units, c.latest = nil, sim.Plain
	ast.Walk(&tree, visitor(func(node *ast.Node) {
		if term, ok := c.names.Find(dottedName(*node)); ok {
			c.units = append(c.units, term.Unit)
		}
	}))
}

func (c *compiler[E]) failf(format string, args ...any) Term[E] {
	if c.err == nil {
		c.err = errors.New(c.restoreQuantities(fmt.Sprintf(format, args...)))
	}
	return constant[E](0, sim.Plain)
}

func constant[E any](number float64, unit sim.Unit) Term[E] {
	return Term[E]{Unit: unit, Get: func(E) float64 { return number }}
}

// dottedName returns "left.rpm" for its node, and "" for a node that is no name.
func dottedName(node ast.Node) string {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return node.Value
	case *ast.MemberNode:
		if property, ok := node.Property.(*ast.StringNode); ok && dottedName(node.Node) != "" {
			return dottedName(node.Node) + "." + property.Value
		}
	}
	return ""
}

func (c *compiler[E]) value(name string) Term[E] {
	if text, ok := c.quantity(name); ok {
		return c.convert(text)
	}
	term, ok := c.names.Find(name)
	if !ok {
		return c.failf("there is no value %q; %s", name, fixName(name, c.names.List()))
	}
	c.latest, term.scale = term.Unit, cmp.Or(term.scale, scaleOf(term.Unit))
	if !slices.ContainsFunc(c.inputs, func(input Term[E]) bool { return input.Name == name }) {
		c.inputs = append(c.inputs, term)
	}
	return term
}

// fixName suggests a value of the same part, or else a part.
func fixName(name string, known []string) string {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '.') {
		part := name[:end] + "."
		var fields []string
		for _, candidate := range known {
			if field, ok := strings.CutPrefix(candidate, part); ok {
				fields = append(fields, field)
			}
		}
		if closest, ok := suggest.Closest(name[min(len(part), len(name)):], fields); ok {
			return fmt.Sprintf("did you mean %q?", part+closest)
		} else if fields != nil {
			return name[:end] + " has " + suggest.Join(fields)
		}
	}
	if closest, ok := suggest.Closest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	var parts []string
	for _, candidate := range known {
		if part, _, _ := strings.Cut(candidate, "."); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	part, _, _ := strings.Cut(name, ".")
	return suggest.Fix(part, parts)
}
