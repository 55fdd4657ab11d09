package scenario

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/sim"
)

// MaxRobots is the largest fleet, over all of its shards.
const MaxRobots = 1_000_000

// Roster lists the robots of a fleet: Count robots of each body.
type Roster struct {
	Bodies []*bodies.Body
	Count  int
	// Override is what the run has changed in Bodies, for a body that joins later.
	Override bodies.Override
	// IDs, if not nil, are the robots' ids, in order. Spare ones go to robots that join.
	IDs [][32]byte
	// Unregistered leaves every robot on the topics of its body hash.
	Unregistered bool
	// Ramp is how many robots are switched on a second; 0 for all at once.
	Ramp float64
	// Varied makes the robots of a fleet differ in charge, clock and tick phase.
	Varied bool
	// Staggered spreads the ticks of robots that are not Varied over the period, to
	// even out the load of a live run. Each starts later, and is otherwise the same.
	Staggered bool
	Shard     Shard
}

// Shard is one of Count equal parts of a fleet, from 0. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Configs returns a copy of shared for each robot of the shard, with its own body, number,
// id and start time. These do not depend on how the fleet is split. Robots that would share a body
// hash's topics start registered. It fails if they do not fit in a shared world.
func (r Roster) Configs(shared sim.Config) (configs []sim.Config, err error) {
	total, shards := len(r.Bodies)*r.Count, max(1, r.Shard.Count)
	switch {
	case r.Count < 1 || r.Count > MaxRobots || total > MaxRobots:
		return nil, fmt.Errorf("a fleet holds from 1 to %d robots", MaxRobots)
	case r.IDs != nil && len(r.IDs) < total:
		return nil, fmt.Errorf("there are %d robot ids for %d robots", len(r.IDs), total)
	case shards > total:
		return nil, fmt.Errorf("%d robots cannot be split into %d shards; --count is the size of the whole fleet", total, shards)
	case shards > 1 && shared.World != nil && shared.World.Shared:
		return nil, errors.New("a shared world cannot be split into shards")
	}
	withHash := map[[32]byte]int{}
	for _, body := range r.Bodies {
		withHash[body.Hash] += r.Count
	}
	// Bodies that share a name or a hash continue each other's numbers.
	nextByName, nextByHash := map[string]int{}, map[[32]byte]int{}
	for b, body := range r.Bodies {
		first := max(nextByName[body.Name], nextByHash[body.Hash])
		nextByName[body.Name], nextByHash[body.Hash] = first+r.Count, first+r.Count
		for i := range r.Count {
			place := b*r.Count + i
			if place%shards != r.Shard.Index {
				continue
			}
			config := shared
			config.Body, config.Number = body, first+i
			if r.IDs != nil {
				config.RobotID = &r.IDs[place]
			} else if withHash[body.Hash] > 1 && !r.Unregistered {
				config.RobotID = new(body.RobotID(config.Number))
			}
			if config.Varied = r.Varied && total > 1; config.Varied {
				config.BootAt = tickPhase(place, shared.Profile.StreamHz)
			} else if r.Staggered && (shared.World == nil || !shared.World.Shared) {
				config.Epoch = tickPhase(place, shared.Profile.StreamHz)
			}
			if r.Ramp > 0 {
				period := time.Duration(float64(time.Second) / shared.Profile.StreamHz)
				config.BootAt += time.Duration(float64(place) / r.Ramp * float64(time.Second)).Truncate(period)
			}
			configs = append(configs, config)
		}
	}
	return configs, checkRoom(configs)
}

// tickPhase spreads any run of robots, and any shard, evenly over the period.
// Whole milliseconds let one wake-up serve many of them.
func tickPhase(place int, hertz float64) time.Duration {
	_, share := math.Modf(float64(place) * math.Phi)
	return time.Duration(share / hertz * float64(time.Second)).Truncate(time.Millisecond)
}

// Sibling describes a robot like c that joins the run, with its own number. It has
// nothing stored, and nothing watches it.
func (r Roster) Sibling(c sim.Config, number int) sim.Config {
	sibling := sim.Config{
		Body: c.Body, Profile: c.Profile, World: c.World, BatterySpeed: c.BatterySpeed, Links: c.Links,
		Seed: c.Seed, Number: number,
		BootAt: tickPhase(number, c.Profile.StreamHz), Varied: true, Activity: c.Activity,
		Entropy: c.Entropy, Unprovisioned: c.Unprovisioned, AutoConsent: c.AutoConsent,
	}
	if !r.Unregistered {
		sibling.RobotID = new(c.Body.RobotID(number))
	}
	if clip, ok := c.Microphone.(*sim.Clip); ok {
		sibling.Microphone = &sim.Clip{Samples: clip.Samples}
	}
	return sibling
}

// Adapt returns another body with the run's firmware and revision. It keeps
// its own hash.
func (r Roster) Adapt(body *bodies.Body) *bodies.Body {
	override := r.Override
	override.Hash = nil
	return body.With(override)
}

// SpareID returns the id in IDs for the robot that joins the shard after so
// many others have, or nil if none is left. No other shard takes it.
func (r Roster) SpareID(joined int) *[32]byte {
	if place := len(r.Bodies)*r.Count + joined*max(1, r.Shard.Count) + r.Shard.Index; place < len(r.IDs) {
		return &r.IDs[place]
	}
	return nil
}

// checkRoom fails unless a fleet fits in its world. Where robots are placed does
// not depend on the seed.
func checkRoom(fleet []sim.Config) error {
	world := fleet[0].World
	if world == nil || !world.Shared {
		return nil
	}
	arena := physics.NewArena(world)
	for _, c := range fleet {
		if err := arena.Add(physics.New(c.Body.Physics, c.World, seeded.ForRobot(0, 0))); err != nil {
			return fmt.Errorf("no room for %s: %w", c.Name(), err)
		}
	}
	return nil
}
