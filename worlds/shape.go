package worlds

import (
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
)

// curveStep is the angle that one straight piece of a curve covers. The piece
// then strays from the curve by about a thousandth of its radius.
const curveStep = 2 * math.Pi / 64

// readPair reads two lengths; example shows the user how to write them.
func readPair(pair *yamlfile.Node, low float64, example string) physics.Vector {
	if pair == nil {
		return physics.Vector{}
	}
	if len(pair.Items) != 2 {
		pair.Errorf("expected two lengths; write them like %s", example)
		return physics.Vector{}
	}
	return physics.Vector{X: pair.Items[0].Quantity("m", low, furthest), Y: pair.Items[1].Quantity("m", low, furthest)}
}

func readPoint(pair *yamlfile.Node) physics.Vector { return readPair(pair, -furthest, "[1.2m, -30cm]") }

// readStroke reads a shape whose points are not joined up unless it says so.
func (l *loader) readStroke(entry *yamlfile.Node, otherKeys ...string) (path physics.Path, closed bool) {
	closed = entry.Get("closed").Bool() || entry.Get("points") == nil
	path = l.readShape(entry, closed, append(otherKeys, "closed")...)
	return path, closed || len(path) > 2 && path[0] == path[len(path)-1]
}

// readShape reads a rectangle, a circle or a list of points, and puts it in its
// place. It returns nil after a mistake.
func (l *loader) readShape(entry *yamlfile.Node, closed bool, otherKeys ...string) physics.Path {
	before := l.Count()
	entry.Only(append([]string{"size", "radius", "points", "at", "angle", "rounding"}, otherKeys...)...)
	if l.Count() > before || l.points > maxPoints {
		return nil
	}
	path := readCorners(entry, closed)
	at, turned := readPoint(entry.Get("at")), angle(entry, "angle")
	if rounding := quantity(entry, "rounding", "m", 0, furthest, 0); rounding > 0 && l.Count() == before {
		path = rounded(path, closed, rounding)
	}
	l.points += len(path)
	if l.points > maxPoints {
		entry.Errorf("the shapes up to here have more than the limit of %d points, at 64 for a circle; use fewer or simpler ones", maxPoints)
	}
	if l.Count() > before {
		return nil
	}
	for i, point := range path {
		path[i] = vector(plane(at) + plane(point)*rotation(turned))
	}
	return path
}

func readCorners(entry *yamlfile.Node, closed bool) physics.Path {
	switch size, radius, points := entry.Get("size"), entry.Get("radius"), entry.Get("points"); {
	case size != nil && radius == nil && points == nil:
		whole := readPair(size, shortest, "[40cm, 25cm]")
		x, y := whole.X/2, whole.Y/2
		return physics.Path{{X: -x, Y: -y}, {X: x, Y: -y}, {X: x, Y: y}, {X: -x, Y: y}}
	case radius != nil && size == nil && points == nil:
		circle := arc(0, complex(length(entry, "radius", 0), 0), 2*math.Pi)
		return circle[:len(circle)-1]
	case points != nil && size == nil && radius == nil:
		return readPoints(points, closed)
	default:
		entry.Errorf("a shape needs exactly one of size (a rectangle), radius (a circle) and points; write it like {at: [1m, 0], size: [40cm, 25cm]}")
		return nil
	}
}

func readPoints(list *yamlfile.Node, closed bool) physics.Path {
	var path physics.Path
	for _, point := range atMost(list, "points", maxPoints) {
		path = append(path, readPoint(point))
	}
	path, least := slices.Compact(path), 2
	if closed {
		least = 3
		if len(path) > 1 && path[0] == path[len(path)-1] {
			path = path[:len(path)-1]
		}
	}
	if len(path) < least {
		list.Errorf("this shape needs at least %d different points; write them like [[0, 0], [1m, 0], [1m, 1m]]", least)
	}
	return path
}
