package physics

import (
	"errors"
	"fmt"
)

// Arena is one world in which robots see and bump each other, at a cost in
// proportion to their number. It and its robots belong to one goroutine.
type Arena struct {
	world  *World
	robots []*Robot
	grid   grid
	spots  spotSearch
}

// NewArena returns an arena with no robots.
func NewArena(world *World) *Arena { return &Arena{world: world} }

// Add moves a robot of the arena's world to the next start pose or, if there is
// none or it is taken, to the nearest free spot that can be reached from the
// first. From then on, call the arena's Step in place of the robot's. After an
// error the robot is unchanged.
func (a *Arena) Add(r *Robot) error {
	c := &r.chassis
	switch {
	case c.world != a.world:
		return errors.New("the robot was built for another world than the arena's")
	case c.arena != nil:
		return errors.New("the robot is already in an arena")
	case len(a.robots) > 0 && r.dt != a.robots[0].dt:
		return errors.New("robots that share a world must have the same physics step")
	}
	pose, ok := a.findRoom(c)
	if !ok {
		return fmt.Errorf("the shared world is full after %d robots; use fewer, a smaller spacing, or a larger world such as hall.yaml", len(a.robots))
	}
	c.arena, c.member = a, a.grid.add(pose.Position(), c.spec.Radius)
	a.robots = append(a.robots, r)
	r.SetPose(pose)
	return nil
}

// Step advances every robot once, in the order in which they were added. Each
// stops at the others where they stand by then, so none comes to overlap.
// Between steps, sensors see all robots as of the same moment.
func (a *Arena) Step() {
	for _, r := range a.robots {
		r.Step()
	}
}

func (a *Arena) findRoom(c *chassis) (Pose, bool) {
	const closeSpacing = 2.5 // radii
	if number := len(a.robots); number < max(len(a.world.Starts), 1) {
		if start := a.world.Start(number); a.vacant(start.Position(), c.spec.Radius) {
			return start, true
		}
	}
	first := a.world.Start(0)
	if a.spots.seen == nil {
		a.spots = newSpotSearch(first.Position(), max(a.world.Spacing, closeSpacing*c.spec.Radius))
	}
	reach := c.spec.Radius + 2*contactGap
	for {
		spot, ok := a.spots.next(a.world)
		if !ok || a.world.WallDistance(spot) > reach && c.standsAt(spot, direction(first.Heading)) && a.vacant(spot, reach) {
			return Pose{spot.X, spot.Y, first.Heading}, ok
		}
	}
}

// vacant reports whether a disc would overlap no robot.
func (a *Arena) vacant(centre Vector, radius float64) bool {
	vacant := true
	a.grid.each(box{centre, centre}.grown(radius), noDisc, func(other *disc) {
		vacant = vacant && other.centre.minus(centre).length() >= radius+other.radius
	})
	return vacant
}

// spotSearch floods a square lattice outwards from a point. It crosses no wall and no
// table's edge, so it never gets inside an obstacle or outside a room.
type spotSearch struct {
	origin Vector
	pitch  float64
	queue  []Vector // in whole pitches from the origin
	seen   map[Vector]bool
}

func newSpotSearch(origin Vector, pitch float64) spotSearch {
	return spotSearch{origin: origin, pitch: pitch, queue: []Vector{{}}, seen: map[Vector]bool{{}: true}}
}

func (s *spotSearch) next(world *World) (spot Vector, ok bool) {
	if len(s.queue) == 0 {
		return Vector{}, false
	}
	node := s.queue[0]
	s.queue = s.queue[1:]
	spot = s.origin.plus(node.times(s.pitch))
	for _, way := range [...]Vector{{0, 1}, {0, -1}, {-1, 0}, {1, 0}} {
		path, length := ray{spot, way}, s.pitch+contactGap
		if neighbour := node.plus(way); !s.seen[neighbour] && world.walls.cast(path, length) == length && world.Table.Holds(path.at(s.pitch)) {
			s.seen[neighbour] = true
			s.queue = append(s.queue, neighbour)
		}
	}
	return spot, true
}
