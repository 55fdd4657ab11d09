package sim

import (
	"fmt"

	"github.com/isaac-tools/isaac-sim/bodies"
)

// MaxRobots is the largest fleet of one run.
const MaxRobots = 1_000_000

// Roster says who is in a fleet: Count robots of each body.
type Roster struct {
	Bodies []*bodies.Body
	Count  int
	// IDs, if not nil, are the robots' ids, in order.
	IDs [][32]byte
	// Unregistered leaves every robot on the topics of its body hash.
	Unregistered bool
}

// Configs returns a copy of shared for each robot, with its Body, Number and
// RobotID. Robots that would share a body hash's topics start registered.
func (r Roster) Configs(shared Config) ([]Config, error) {
	total := len(r.Bodies) * r.Count
	switch {
	case r.Count < 1 || r.Count > MaxRobots || total > MaxRobots:
		return nil, fmt.Errorf("a fleet holds from 1 to %d robots", MaxRobots)
	case r.IDs != nil && len(r.IDs) < total:
		return nil, fmt.Errorf("there are %d robot ids for %d robots", len(r.IDs), total)
	}
	withHash := map[[32]byte]int{}
	for _, body := range r.Bodies {
		withHash[body.Hash] += r.Count
	}
	// Bodies that share a name or a hash continue each other's numbers.
	nextByName, nextByHash := map[string]int{}, map[[32]byte]int{}
	configs := make([]Config, 0, total)
	for _, body := range r.Bodies {
		first := max(nextByName[body.Name], nextByHash[body.Hash])
		nextByName[body.Name], nextByHash[body.Hash] = first+r.Count, first+r.Count
		for i := range r.Count {
			config := shared
			config.Body, config.Number = body, first+i
			if r.IDs != nil {
				config.RobotID = &r.IDs[len(configs)]
			} else if withHash[body.Hash] > 1 && !r.Unregistered {
				config.RobotID = new(body.RobotID(config.Number))
			}
			configs = append(configs, config)
		}
	}
	return configs, nil
}
