package physics

import (
	"cmp"
	"slices"
)

// tree indexes fixed segments by nested boxes, so that a query costs about the
// logarithm of their number however they cluster. The zero value is empty.
type tree struct {
	bounds box
	pieces []piece  // of a leaf
	halves *[2]tree // of any other node
}

// piece is a segment, with a number that means something to the tree's owner.
type piece struct {
	Segment
	id int
}

// numbered gives each segment its index as its id.
func numbered(segments []Segment) []piece {
	pieces := make([]piece, len(segments))
	for i, segment := range segments {
		pieces[i] = piece{segment, i}
	}
	return pieces
}

// newTree keeps pieces, and reorders them.
func newTree(pieces []piece) tree {
	const (
		leafSize = 8
		slack    = 1e-9 // m, so that rounding cannot hide a segment on a box's side
	)
	if len(pieces) == 0 {
		return tree{}
	}
	middle := func(p piece) Vector { return p.From.plus(p.To).times(0.5) }
	bounds, middles := boxOf(pieces[0].From, pieces[0].To), boxOf(middle(pieces[0]), middle(pieces[0]))
	for _, p := range pieces {
		bounds, middles = bounds.joined(boxOf(p.From, p.To)), middles.joined(boxOf(middle(p), middle(p)))
	}
	if len(pieces) <= leafSize {
		return tree{bounds: bounds.grown(slack), pieces: pieces}
	}
	axis := Vector{1, 0}
	if spread := middles.high.minus(middles.low); spread.Y > spread.X {
		axis = Vector{0, 1}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(middle(a).dot(axis), middle(b).dot(axis)) })
	half := len(pieces) / 2
	return tree{bounds: bounds.grown(slack), halves: &[2]tree{newTree(pieces[:half]), newTree(pieces[half:])}}
}

// nearerFirst orders a node's halves so that a search can prune the second.
func (t *tree) nearerFirst(p Vector) [2]*tree {
	a, b := &t.halves[0], &t.halves[1]
	if b.bounds.distance(p) < a.bounds.distance(p) {
		a, b = b, a
	}
	return [2]*tree{a, b}
}

// cast returns the distance along a ray to the first segment, or limit, which
// must be finite, if none is nearer.
func (t *tree) cast(r ray, limit float64) float64 {
	for i := range t.pieces {
		limit = r.hitSegment(t.pieces[i].Segment, limit)
	}
	if t.halves != nil {
		for _, half := range t.nearerFirst(r.origin) {
			if r.mayHit(half.bounds, limit) {
				limit = half.cast(r, limit)
			}
		}
	}
	return limit
}

// nearest returns the piece closest to p and its distance, or nil and limit if
// none is nearer than that.
func (t *tree) nearest(p Vector, limit float64) (found *piece, distance float64) {
	for i := range t.pieces {
		if d := t.pieces[i].distance(p); d < limit {
			found, limit = &t.pieces[i], d
		}
	}
	if t.halves != nil {
		for _, half := range t.nearerFirst(p) {
			if half.bounds.distance(p) >= limit {
				break
			}
			if closer, d := half.nearest(p, limit); closer != nil {
				found, limit = closer, d
			}
		}
	}
	return found, limit
}

// each visits every piece that reaches into an area, and perhaps a few others.
func (t *tree) each(area box, visit func(*piece)) {
	if !t.bounds.overlaps(area) {
		return
	}
	for i := range t.pieces {
		if p := &t.pieces[i]; boxOf(p.From, p.To).overlaps(area) {
			visit(p)
		}
	}
	if t.halves != nil {
		t.halves[0].each(area, visit)
		t.halves[1].each(area, visit)
	}
}
