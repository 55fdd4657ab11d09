package physics

import "math"

// Segment is a straight piece of a wall, an edge or a line.
type Segment struct {
	From, To Vector
}

// along returns where the segment comes closest to p, from 0 at From to 1 at To.
func (s Segment) along(p Vector) float64 {
	span := s.To.minus(s.From)
	part, whole := p.minus(s.From).dot(span), span.dot(span)
	switch {
	case part <= 0:
		return 0
	case part >= whole:
		return 1
	default:
		return part / whole
	}
}

// offset leads from p to the closest point of the segment.
func (s Segment) offset(p Vector) Vector {
	return s.From.plus(s.To.minus(s.From).times(s.along(p))).minus(p)
}

func (s Segment) distance(p Vector) float64 { return s.offset(p).length() }

func (s Segment) length() float64 { return s.To.minus(s.From).length() }

// Path is a chain of points. As an outline, its last point joins its first.
type Path []Vector

// Segments joins the points in order and, if closed, the last to the first.
func (p Path) Segments(closed bool) []Segment {
	var segments []Segment
	for i, from := range p {
		if to := p[(i+1)%len(p)]; to != from && (closed || i+1 < len(p)) {
			segments = append(segments, Segment{from, to})
		}
	}
	return segments
}

// Encloses reports whether a point is inside the outline.
func (p Path) Encloses(point Vector) bool {
	inside := false
	for i, to := range p {
		from := p[len(p)-1]
		if i > 0 {
			from = p[i-1]
		}
		rising := to.Y > point.Y
		if rising != (from.Y > point.Y) && rising == (to.minus(from).cross(point.minus(from)) > 0) {
			inside = !inside
		}
	}
	return inside
}

// box is a rectangle along the axes.
type box struct {
	low, high Vector
}

func boxOf(a, b Vector) box {
	if a.X > b.X {
		a.X, b.X = b.X, a.X
	}
	if a.Y > b.Y {
		a.Y, b.Y = b.Y, a.Y
	}
	return box{a, b}
}

func (b box) grown(margin float64) box {
	return box{b.low.minus(Vector{margin, margin}), b.high.plus(Vector{margin, margin})}
}

func (b box) joined(c box) box {
	return box{Vector{min(b.low.X, c.low.X), min(b.low.Y, c.low.Y)}, Vector{max(b.high.X, c.high.X), max(b.high.Y, c.high.Y)}}
}

func (b box) overlaps(c box) bool {
	return b.low.X <= c.high.X && c.low.X <= b.high.X && b.low.Y <= c.high.Y && c.low.Y <= b.high.Y
}

// distance is 0 for a point inside the box.
func (b box) distance(p Vector) float64 {
	return Vector{clamp(p.X, b.low.X, b.high.X), clamp(p.Y, b.low.Y, b.high.Y)}.minus(p).length()
}

// ray starts at a point and has a unit direction. Its methods take the distance
// to the nearest hit so far, and return the nearer of that and their own.
type ray struct {
	origin, aim Vector
}

func (r ray) at(distance float64) Vector { return r.origin.plus(r.aim.times(distance)) }

func (r ray) hitSegment(s Segment, nearest float64) float64 {
	from, to := s.From.minus(r.origin), s.To.minus(r.origin)
	fromSide, toSide := r.aim.cross(from), r.aim.cross(to)
	if fromSide*toSide > 0 || fromSide == toSide {
		return nearest // the segment is to one side of the ray's line, or along it
	}
	if distance := from.cross(to) / (toSide - fromSide); distance >= 0 && distance < nearest {
		return distance
	}
	return nearest
}

func (r ray) hitDisc(centre Vector, radius, nearest float64) float64 {
	to := centre.minus(r.origin)
	ahead, aside := r.aim.dot(to), r.aim.cross(to)
	if ahead < 0 || math.Abs(aside) > radius {
		return nearest
	}
	return clamp(ahead-math.Sqrt(radius*radius-aside*aside), 0, nearest)
}

// mayHit reports whether the ray passes through a box within a distance.
func (r ray) mayHit(b box, distance float64) bool {
	half := b.high.minus(b.low).times(0.5)
	aside := r.aim.cross(b.low.plus(half).minus(r.origin))
	return math.Abs(aside) <= math.Abs(r.aim.X)*half.Y+math.Abs(r.aim.Y)*half.X && b.overlaps(boxOf(r.origin, r.at(distance)))
}
