package formula

import (
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/sim"
)

type operation func(a, b float64) float64

var arithmetic = map[string]operation{
	"+": func(a, b float64) float64 { return a + b },
	"-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b },
	"/": func(a, b float64) float64 { return a / b },
	"%": math.Mod, "^": math.Pow, "**": math.Pow,
}

// comparisons gives each operator's result when its left side is less, equal
// and greater.
var comparisons = map[string][3]float64{
	"<": {1, 0, 0}, "<=": {1, 1, 0}, "==": {0, 1, 0}, "!=": {1, 0, 1}, ">=": {0, 1, 1}, ">": {0, 0, 1},
}

// deciders gives the value that settles each logical operator by itself.
var deciders = map[string]float64{"and": 0, "&&": 0, "or": 1, "||": 1}

var (
	functionsOfOne = map[string]func(float64) float64{
		"abs": math.Abs, "round": math.Round, "floor": math.Floor, "ceil": math.Ceil,
		"sqrt": math.Sqrt, "sin": math.Sin, "cos": math.Cos,
	}
	functionsOfTwo = map[string]operation{"min": math.Min, "max": math.Max, "hypot": math.Hypot, "atan2": math.Atan2}
)

// Functions lists the functions that an expression can call.
func Functions() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(functionsOfOne)), maps.Keys(functionsOfTwo))))
}

func (c *compiler[E]) compile(node ast.Node) Term[E] {
	if c.err != nil {
		return constant[E](0, sim.Plain) // only the first mistake is shown
	}
	if name := dottedName(node); name != "" {
		return c.value(name)
	}
	switch node := node.(type) {
	case *ast.IntegerNode:
		return constant[E](float64(node.Value), sim.Plain)
	case *ast.FloatNode:
		return constant[E](node.Value, sim.Plain)
	case *ast.BoolNode:
		return constant[E](sim.Truth(node.Value), sim.Flag)
	case *ast.UnaryNode:
		return c.unary(node)
	case *ast.BinaryNode:
		return c.binary(node)
	case *ast.ConditionalNode:
		return c.choice(node)
	case *ast.BuiltinNode:
		return c.call(node.Name, node.Arguments)
	case *ast.CallNode:
		return c.call(dottedName(node.Callee), node.Arguments)
	}
	return c.failf("%s cannot be used here; an expression holds values, numbers, arithmetic, comparisons, and, or, not and ?:", node)
}

func (c *compiler[E]) number(node ast.Node) Term[E] {
	term := c.compile(node)
	if term.Unit.IsFlag || term.Unit.Names != nil {
		return c.failf("%s is not a number; compare it with ==, or use it by itself", node)
	}
	return term
}

func (c *compiler[E]) condition(node ast.Node) func(E) float64 {
	term := c.compile(node)
	if !term.Unit.IsFlag {
		c.failf("%s is not true or false; compare it with something", node)
	}
	return term.Get
}

func (c *compiler[E]) unary(node *ast.UnaryNode) Term[E] {
	switch node.Operator {
	case "+":
		return c.number(node.Node)
	case "-":
		operand := c.number(node.Node)
		return Term[E]{Unit: operand.Unit, scale: operand.scale, Get: func(env E) float64 { return -operand.Get(env) }}
	}
	operand := c.condition(node.Node)
	return Term[E]{Unit: sim.Flag, Get: func(env E) float64 { return 1 - operand(env) }}
}

func (c *compiler[E]) binary(node *ast.BinaryNode) Term[E] {
	if apply, ok := arithmetic[node.Operator]; ok {
		left, right := c.number(node.Left), c.number(node.Right)
		term := Term[E]{scale: scaleOfProduct(node, left.scale)}
		if node.Operator == "+" || node.Operator == "-" {
			left, right = c.align(node.Left, node.Right, left, right)
			term = combined(left, right, node.Operator == "+")
		}
		first, second := left.Get, right.Get
		term.Get = func(env E) float64 { return apply(first(env), second(env)) }
		return term
	}
	if results, ok := comparisons[node.Operator]; ok {
		left, right := c.sides(node)
		return Term[E]{Unit: sim.Flag, Get: func(env E) float64 {
			switch a, b := left(env), right(env); {
			case a < b:
				return results[0]
			case a == b:
				return results[1]
			case a > b:
				return results[2]
			}
			return math.NaN()
		}}
	}
	decider, ok := deciders[node.Operator]
	if !ok {
		return c.failf("the operator %s cannot be used here; for a range, write \"1 < x < 5\"", node.Operator)
	}
	left, right := c.condition(node.Left), c.condition(node.Right)
	return Term[E]{Unit: sim.Flag, Get: func(env E) float64 {
		a := left(env)
		if a == decider {
			return a
		}
		if b := right(env); b == decider || !math.IsNaN(a) {
			return b
		}
		return a
	}}
}

// sides compiles what a comparison compares. A value that has names, such as a
// mode, takes one of them on its right, quoted or not.
func (c *compiler[E]) sides(node *ast.BinaryNode) (left, right func(E) float64) {
	defer func(outer []sim.Unit) { c.units = outer }(c.units)
	c.noteUnits(node)
	if node.Operator != "==" && node.Operator != "!=" {
		first, second := c.align(node.Left, node.Right, c.number(node.Left), c.number(node.Right))
		return first.Get, second.Get
	}
	first, word := c.compile(node.Left), dottedName(node.Right)
	if quoted, ok := node.Right.(*ast.StringNode); ok {
		word = quoted.Value
	}
	if table := first.Unit.Names; table != nil && word != "" {
		if name, ok := suggest.Match(word, table.Names()); ok {
			code, _ := table.Code(name)
			return first.Get, constant[E](float64(code), first.Unit).Get
		}
		if _, isValue := c.names.Find(word); !isValue {
			return first.Get, c.failf("%s is never %q; %s", node.Left, word, suggest.Fix(word, table.Names())).Get
		}
	}
	second := c.compile(node.Right)
	if first.Unit.IsFlag != second.Unit.IsFlag {
		c.failf("%s compares a number with true or false", node)
	}
	first, second = c.align(node.Left, node.Right, first, second)
	return first.Get, second.Get
}

func (c *compiler[E]) choice(node *ast.ConditionalNode) Term[E] {
	condition, yes, no := c.condition(node.Cond), c.compile(node.Exp1), c.compile(node.Exp2)
	if yes.Unit.IsFlag != no.Unit.IsFlag {
		return c.failf("%s chooses between a number and true or false", node)
	}
	return Term[E]{Unit: yes.Unit, Get: func(env E) float64 {
		switch condition(env) {
		case 1:
			return yes.Get(env)
		case 0:
			return no.Get(env)
		}
		return math.NaN()
	}}
}

func (c *compiler[E]) call(name string, arguments []ast.Node) Term[E] {
	one, two := functionsOfOne[name], functionsOfTwo[name]
	switch {
	case one != nil && len(arguments) == 1:
		operand, term := c.number(arguments[0]), Term[E]{scale: derived}
		if name == "abs" {
			term = operand
		}
		a := operand.Get
		term.Name, term.Get = "", func(env E) float64 { return one(a(env)) }
		return term
	case two != nil && len(arguments) == 2:
		first, second, term := c.number(arguments[0]), c.number(arguments[1]), Term[E]{scale: derived}
		if name == "min" || name == "max" {
			first, second = c.align(arguments[0], arguments[1], first, second)
			term = combined(first, second, false)
		}
		a, b := first.Get, second.Get
		term.Get = func(env E) float64 { return two(a(env), b(env)) }
		return term
	case one != nil:
		return c.failf("%s takes one number", name)
	case two != nil:
		return c.failf("%s takes two numbers", name)
	}
	return c.failf("there is no function %q; %s", name, suggest.Fix(name, Functions()))
}
