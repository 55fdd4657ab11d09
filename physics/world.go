package physics

import "math"

// World is a robot's surroundings. Robots only read it, so many may use one
// World; they do not see each other.
type World struct {
	Walls []Wall
	Start Pose
	Floor float64 // what a line sensor sees, from 0 (white) to 1 (black)
	Light float64 // what a light sensor sees, from 0 to 1
}

// Wall is a line segment that stops robots and rays from both sides.
type Wall struct {
	From, To Vector
}

// Pose is a position in m and a heading in rad, anticlockwise from the x axis.
type Pose struct {
	X, Y, Heading float64
}

// DefaultWorld returns an empty room of 3.6 m by 2.8 m, with the start in its
// middle, facing +x. From there a sensor that reaches 2 m sees the wall ahead.
func DefaultWorld() *World {
	const x, y = 1.8, 1.4
	a, b, c, d := Vector{-x, -y}, Vector{x, -y}, Vector{x, y}, Vector{-x, y}
	return &World{Walls: []Wall{{a, b}, {b, c}, {c, d}, {d, a}}, Floor: 0.1, Light: 0.5}
}

// cast returns the distance along a unit ray to the first wall, or +Inf.
func (w *World) cast(origin, ray Vector) float64 {
	nearest := math.Inf(1)
	for _, wall := range w.Walls {
		from, to := wall.From.minus(origin), wall.To.minus(origin)
		fromSide, toSide := ray.cross(from), ray.cross(to)
		if fromSide*toSide > 0 || fromSide == toSide {
			continue // the wall is to one side of the ray's line, or along it
		}
		if distance := from.cross(to) / (toSide - fromSide); distance >= 0 && distance < nearest {
			nearest = distance
		}
	}
	return nearest
}

// room returns how far a disc can surely travel along a unit course, and how
// far in any direction. A disc that overlaps a wall may still move away from it.
func (w *World) room(centre Vector, radius float64, course Vector) (ahead, around float64) {
	const parallel = 1e-9 // a lesser approach is rounding error
	ahead, around = math.Inf(1), math.Inf(1)
	for _, wall := range w.Walls {
		toWall := wall.nearest(centre).minus(centre)
		distance := math.Sqrt(toWall.dot(toWall))
		gap := max(distance-radius, 0)
		around = min(around, gap)
		if approach := toWall.dot(course); approach > parallel {
			ahead = min(ahead, gap*distance/approach)
		}
	}
	return ahead, around
}

// nearest returns the point of the wall that is closest to p.
func (w Wall) nearest(p Vector) Vector {
	span := w.To.minus(w.From)
	along, whole := p.minus(w.From).dot(span), span.dot(span)
	switch {
	case along <= 0:
		return w.From
	case along >= whole:
		return w.To
	default:
		return w.From.plus(span.times(along / whole))
	}
}
