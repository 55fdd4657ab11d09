package physics

import "math"

// track is a closed line that laps are counted on.
type track struct {
	segments []Segment
	before   []float64 // the length of all segments before each
	length   float64
	index    tree
}

func newTrack(segments []Segment) track {
	t := track{segments: segments, index: newTree(numbered(segments))}
	for _, segment := range segments {
		t.before = append(t.before, t.length)
		t.length += segment.length()
	}
	return t
}

// closestFrom moves from a segment to its neighbours while they are closer to p. A
// search of the whole track would change branch where it crosses itself.
func (t *track) closestFrom(segment int, p Vector) (closest int, distance float64) {
	count := len(t.segments)
	distance = t.segments[segment].distance(p)
	for _, stride := range [...]int{1, count - 1} {
		for {
			next := (segment + stride) % count
			d := t.segments[next].distance(p)
			if d >= distance {
				break
			}
			segment, distance = next, d
		}
	}
	return segment, distance
}

// station is how far round the track p is, given its closest segment.
func (t *track) station(segment int, p Vector) float64 {
	s := t.segments[segment]
	return t.before[segment] + s.along(p)*s.length()
}

// lapCounter follows one robot round a track.
type lapCounter struct {
	onTrack  bool
	segment  int
	station  float64
	progress float64 // m, signed by the order of the track's points
}

// follow adds the distance moved along the track, as long as p stays within reach of it.
func (l *lapCounter) follow(t *track, p Vector, reach float64) {
	if l.onTrack {
		segment, distance := t.closestFrom(l.segment, p)
		station := t.station(segment, p)
		if l.onTrack = distance < reach; l.onTrack {
			made := station - l.station
			l.progress += made - t.length*math.RoundToEven(made/t.length)
		}
		l.segment, l.station = segment, station
	} else if found, _ := t.index.nearest(p, reach); found != nil {
		l.onTrack, l.segment, l.station = true, found.id, t.station(found.id, p)
	}
}

// Laps returns how many times, with the fraction, the robot has gone round the
// world's first closed line, either way. Driving back undoes progress, and only
// driving with the line under the robot's outline counts.
func (r *Robot) Laps() float64 {
	if r.laps.progress == 0 {
		return 0
	}
	return math.Abs(r.laps.progress) / r.chassis.world.track.length
}

// LineDistance returns how far the robot's centre is from the middle of the
// nearest floor line, or +Inf in a world with none.
func (r *Robot) LineDistance() float64 {
	_, distance := r.chassis.world.lines.nearest(r.chassis.position, math.Inf(1))
	return distance
}
