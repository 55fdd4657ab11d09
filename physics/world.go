package physics

import "math"

// Layout describes a world. Lengths are in m.
type Layout struct {
	Walls  []Segment // they stop robots, rays and light from both sides
	Solids []Path    // outlines to be drawn filled; they stop nothing unless Walls has their sides
	Table  Table
	Lines  []FloorLine // the first closed one is the track that laps are counted on
	Lamps  []Lamp
	Dock   Dock
	Starts []Pose // none means the origin, facing +x

	Floor       float64 // what a line sensor sees, from 0 (white) to 1 (black)
	Light       float64 // what a light sensor sees far from any lamp, from 0 to 1
	Temperature float64 // K, of the air at the start; 0 leaves it to the body

	Shared  bool    // the robots of a run should meet in one Arena
	Spacing float64 // between the robots that an Arena places itself; 0 packs them closely
}

// Pose is a position in m and a heading in rad, anticlockwise from the x axis.
type Pose struct {
	X, Y, Heading float64
}

// Position is the pose without its heading.
func (p Pose) Position() Vector { return Vector{p.X, p.Y} }

// Table is a surface that robots can fall off. With no outline, the floor is endless.
type Table struct {
	Outline Path
	Height  float64
}

// Holds reports whether there is a surface to stand on at a point.
func (t *Table) Holds(p Vector) bool { return len(t.Outline) == 0 || t.Outline.Encloses(p) }

// FloorLine is tape on the floor.
type FloorLine struct {
	Path   Path
	Closed bool
	Width  float64
	Shade  float64 // as Layout.Floor
}

// Lamp is a source of light. Walls cast shadows, and robots do not.
type Lamp struct {
	At         Vector
	Brightness float64 // what it adds to a reading from close by
	Reach      float64 // the distance at which it adds half as much
}

// Dock gives external power to a robot that stands on it. With no Reach, there is none.
type Dock struct {
	Pose
	Reach     float64 // how far from the pose a robot's centre may be
	Alignment float64 // rad that its heading may differ by, either way
}

// World is a layout, indexed for speed. Robots only read it, so any number may
// use one, from any goroutines; they meet only in an Arena. The zero value is an
// endless white floor in the dark.
type World struct {
	Layout // must not change

	walls      tree
	lines      tree // with indices into Lines as ids
	widestLine float64
	track      track
}

// NewWorld indexes a layout, and keeps its slices.
func NewWorld(layout Layout) *World {
	w := &World{Layout: layout, walls: newTree(numbered(layout.Walls))}
	var tape []piece
	for id, line := range layout.Lines {
		segments := line.Path.Segments(line.Closed)
		for _, segment := range segments {
			tape = append(tape, piece{segment, id})
		}
		w.widestLine = max(w.widestLine, line.Width)
		if line.Closed && w.track.length == 0 {
			w.track = newTrack(segments)
		}
	}
	w.lines = newTree(tape)
	return w
}

// DefaultWorld returns an empty room of 3.6 m by 2.8 m, with the start in its
// middle, facing +x. From there a sensor that reaches 2 m sees the wall ahead.
func DefaultWorld() *World {
	const x, y = 1.8, 1.4
	room := Path{{-x, -y}, {x, -y}, {x, y}, {-x, y}}
	return NewWorld(Layout{Walls: room.Segments(true), Starts: []Pose{{}}, Floor: 0.1, Light: 0.5})
}

// Start returns the start pose of a robot's number, from 0. They repeat once
// they run out.
func (w *World) Start(number int) Pose {
	if len(w.Starts) == 0 {
		return Pose{}
	}
	return w.Starts[number%len(w.Starts)]
}

// WallDistance returns how far a point is from the nearest wall, or +Inf.
func (w *World) WallDistance(p Vector) float64 {
	_, distance := w.walls.nearest(p, math.Inf(1))
	return distance
}

// shade is what a line sensor sees in a spot of a given width. Beyond the
// table's edge nothing reflects, which looks black.
func (w *World) shade(p Vector, spot float64) float64 {
	if !w.Table.Holds(p) {
		return 1
	}
	shade, mostCovered := w.Floor, 0.0
	w.lines.each(box{p, p}.grown((w.widestLine+spot)/2), func(tape *piece) {
		line, distance := &w.Lines[tape.id], tape.distance(p)
		covered := (min(distance+spot/2, line.Width/2) - max(distance-spot/2, -line.Width/2)) / spot
		if covered > mostCovered {
			shade, mostCovered = w.Floor+(line.Shade-w.Floor)*covered, covered
		}
	})
	return shade
}

// brightness is what a light sensor sees. With a directivity of 0 it sees all
// round, and with 1 by the cosine of a lamp's angle from its aim.
func (w *World) brightness(eye ray, directivity float64) float64 {
	level := w.Light
	for _, lamp := range w.Lamps {
		to := lamp.At.minus(eye.origin)
		distance, seen := to.length(), 1.0
		if distance > 0 {
			sight := ray{eye.origin, to.times(1 / distance)}
			if w.walls.cast(sight, distance) < distance-contactGap {
				continue
			}
			seen += directivity * (max(sight.aim.dot(eye.aim), 0) - 1)
		}
		reaches := distance / lamp.Reach
		level += lamp.Brightness * seen / (1 + reaches*reaches)
	}
	return min(level, 1)
}
