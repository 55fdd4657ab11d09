package fleet

import (
	"cmp"
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/physics"
)

// Neighbour is another robot in a shared world.
type Neighbour struct {
	*Member
	Pose     physics.Pose
	distance float64
}

// Neighbours lists at most limit other robots of a member's shared world, nearest
// first. Call it only within the member's Do, whose lock covers the whole world.
func (f *Fleet) Neighbours(of *Member, limit int) []Neighbour {
	if of.Config.Arena == nil {
		return nil
	}
	here, others := of.physics.Pose(), make([]Neighbour, 0, len(f.first))
	for _, member := range f.first { // No robot joins or leaves a shared world.
		if member != of && member.Config.Arena == of.Config.Arena {
			pose := member.physics.Pose()
			others = append(others, Neighbour{member, pose, math.Hypot(pose.X-here.X, pose.Y-here.Y)})
		}
	}
	slices.SortFunc(others, func(a, b Neighbour) int { return cmp.Compare(a.distance, b.distance) })
	return others[:min(limit, len(others))]
}
