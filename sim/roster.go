package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// MaxRobots is the largest fleet, over all of its shards.
const MaxRobots = 1_000_000

// Roster says who is in a fleet: Count robots of each body.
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

// Configs returns a copy of shared for each robot of the shard, with what makes
// it that robot, which is the same in any split. Robots that would share a body
// hash's topics start registered. It fails if they do not fit in a shared world.
func (r Roster) Configs(shared Config) (configs []Config, err error) {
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
			config.Body, config.Number, config.Roster = body, first+i, &r
			if r.IDs != nil {
				config.RobotID = &r.IDs[place]
			} else if withHash[body.Hash] > 1 && !r.Unregistered {
				config.RobotID = new(body.RobotID(config.Number))
			}
			if config.Varied = r.Varied && total > 1; config.Varied {
				config.BootAt = tickPhase(place, shared.streamHz())
			} else if r.Staggered && (shared.World == nil || !shared.World.Shared) {
				config.Epoch = tickPhase(place, shared.streamHz())
			}
			if r.Ramp > 0 {
				period := time.Duration(float64(time.Second) / shared.streamHz())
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

// How robots of one fleet differ, beside their parts' tolerances.
const (
	chargeSpread = 0.2   // of the body's charge, either way
	clockSpread  = 30e-6 // a crystal's error, either way
)

// vary gives a robot with Config.Varied its own charge and clocks.
func (r *Robot) vary() {
	random := r.streams("variety")
	either := func(spread float64) float64 { return 1 + spread*(2*random.Float64()-1) }
	r.physics.SetSoC(r.physics.Cell().SoC * either(chargeSpread))
	for i := range r.nodes {
		r.nodes[i].crystal = either(clockSpread)
	}
}

// Sibling describes another robot of the same run, with its own number. It has
// nothing stored, and nothing watches it.
func (c Config) Sibling(number int) Config {
	sibling := Config{
		Body: c.Body, Profile: c.Profile, World: c.World, BatterySpeed: c.BatterySpeed, Links: c.Links,
		Seed: c.Seed, Number: number, Roster: c.Roster,
		BootAt: tickPhase(number, c.streamHz()), Varied: true, Activity: c.Activity,
		Entropy: c.Entropy, Unprovisioned: c.Unprovisioned, AutoConsent: c.AutoConsent,
	}
	if c.Roster == nil || !c.Roster.Unregistered {
		sibling.RobotID = new(c.Body.RobotID(number))
	}
	if clip, ok := c.Microphone.(*Clip); ok {
		sibling.Microphone = &Clip{Samples: clip.Samples}
	}
	return sibling
}

// Adapt returns another body with the run's firmware and revision. It keeps
// its own hash. r may be nil.
func (r *Roster) Adapt(body *bodies.Body) *bodies.Body {
	if r == nil {
		return body
	}
	override := r.Override
	override.Hash = nil
	return body.With(override)
}

// SpareID returns the id in IDs for the robot that joins the shard after so
// many others have, or nil if none is left. No other shard takes it. r may be nil.
func (r *Roster) SpareID(joined int) *[32]byte {
	if r == nil {
		return nil
	}
	if place := len(r.Bodies)*r.Count + joined*max(1, r.Shard.Count) + r.Shard.Index; place < len(r.IDs) {
		return &r.IDs[place]
	}
	return nil
}

func (c *Config) streamHz() float64 { return cmp.Or(c.Profile, protocol.DefaultProfile()).StreamHz }
