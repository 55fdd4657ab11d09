package formula

import (
	"cmp"
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/isaac-tools/isaac-sim/sim"
)

// scale is what a number's size means. It catches a percentage that is set
// against an amount, and a share that is set against a percentage without its sign.
type scale int

// Of two scales in a sum, the later one here is that of the result.
const (
	bare        scale = iota // a number as written, which takes the scale of what it meets
	percentage               // a number written with %
	share                    // a value from 0 to 1
	amount                   // any other value
	hundredfold              // a product with 100: a percentage that was worked out by hand
	derived                  // the result of arithmetic, which may be a ratio
)

func scaleOf(unit sim.Unit) scale {
	if unit == sim.Fraction {
		return share
	}
	return amount
}

// scaleOfProduct is the scale of a product or a quotient, given that of its left side.
func scaleOfProduct(node *ast.BinaryNode, first scale) scale {
	left, _ := literal(node.Left)
	right, _ := literal(node.Right)
	if node.Operator == "*" && (left == 100 || right == 100) || first == hundredfold && right != 100 {
		return hundredfold
	}
	return derived
}

// literal returns a number that is written with no unit.
func literal(node ast.Node) (number float64, ok bool) {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return float64(node.Value), true
	case *ast.FloatNode:
		return node.Value, true
	}
	return 0, false
}

// combined describes the sum, difference, least or greatest of two terms.
func combined[E any](a, b Term[E], isSum bool) Term[E] {
	term := Term[E]{Unit: cmp.Or(a.Unit, b.Unit), Whole: a.Whole, scale: max(a.scale, b.scale)}
	if term.Whole == nil {
		term.Whole = b.Whole
	}
	if isSum && a.scale == share && b.scale == share {
		term.scale = derived // it can be over 1
	}
	return term
}

// align checks two terms that are compared or added, and puts them on one scale.
func (c *compiler[E]) align(leftNode, rightNode ast.Node, left, right Term[E]) (Term[E], Term[E]) {
	return c.fit(leftNode, left, rightNode, right), c.fit(rightNode, right, leftNode, left)
}

// fit returns term on the scale of other.
func (c *compiler[E]) fit(node ast.Node, term Term[E], otherNode ast.Node, other Term[E]) Term[E] {
	number, isLiteral := literal(node)
	switch {
	case term.scale == percentage && other.Whole != nil:
		// Rounding undoes the error of the product, so that 7% of 100 is 7.
		return Term[E]{Get: func(env E) float64 { return math.Round(term.Get(env)*other.Whole(env)*1e6) / 1e6 }}
	case term.scale == percentage && (other.scale == amount || other.scale == hundredfold):
		return c.failf("%s is not a share, so %s has no meaning beside it; write a plain number, or divide it by its whole", otherNode, node)
	case isLiteral && other.scale == share && number > 1:
		return c.failf("%s is a share from 0 to 1, so %v is out of its range; write %[2]v%%", otherNode, number)
	case isLiteral && other.Whole != nil && number > 0 && number < 1:
		return c.failf("%s counts robots, so %v is less than one; for a share of the fleet, write %.6g%%", otherNode, number, 100*number)
	}
	return term
}
