// Package scenario loads and plays scenario files: scripted steps and faults
// with a verdict. Package scenarios is its public face.
//
// A scenario is played on a [Stage]. [Scenario.Simulate] uses one on virtual
// time with the built-in host, and a run with an outside host supplies its own.
package scenario

import (
	"io/fs"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// HostMode says who the host is.
type HostMode int

// The hosts that a scenario can be played with.
const (
	BuiltInHost HostMode = iota // the one in package host
	HostCommand                 // a program that the run starts
	AnyHost                     // whoever connects
)

// DefaultHostTimeout is how long robots wait to be acknowledged.
const DefaultHostTimeout = 30 * time.Second

// Options configures Load. The zero value suits the built-in
// host, with built-in bodies only.
type Options struct {
	// FS is given slash-separated paths that may be absolute or hold "..".
	FS      fs.FS
	Profile *protocol.Profile
	Host    HostMode
	// Clock, if set, overrides the file's. AnyHost and OnDevice always have RealClock.
	Clock Clock
	// OpenEnded says that the robots and their host go on after the verdict, until
	// the user stops them. AnyHost implies it.
	OpenEnded bool
	// Roster's Bodies, Count and Ramp, where set, override the file's.
	Roster   Roster
	Override bodies.Override
	// Shared's World, BatterySpeed, AutoConsent, Unprovisioned and Activity
	// apply to every robot, and override the file.
	Shared sim.Config
	// Sound is what microphones hear in each capture, at 16 kHz.
	Sound []int16
	// Links chooses the robots' links, given the transports that the file
	// names, if any. By default there is one for each, or the body's usual one.
	Links func(named []string) []sim.Link
	// HostTimeout is 0 for DefaultHostTimeout, or if OpenEnded for no limit.
	HostTimeout time.Duration
	// SkipWithoutHost makes robots that are never acknowledged a skip.
	SkipWithoutHost bool
	// OnDevice loads the scenario for PlayOn, and refuses all that needs more
	// than the wire. Host must be BuiltInHost, and Links must give the device's.
	// Allowed lists the keys of Allowances that the user has granted.
	OnDevice bool
	Allowed  []string
}

// Scenario is a valid scenario file. It is read-only, so runs can share it.
type Scenario struct {
	Name string
	File string
	// Seed is the file's, if HasSeed.
	Seed    uint64
	HasSeed bool
	// Runs is how many seeds the file asks for.
	Runs     int
	Warnings []string

	options Options
	root    *yamlfile.Node
	roster  Roster
	robots  []sim.Config
	scopes  []*bodyScope // by body
	scopeOf []*bodyScope // by robot

	clock, chosenClock Clock

	allowsUnknownRules bool
	readsHostOutput    bool
	startAtBoot        bool
	duration           time.Duration // 0 for as long as the steps take
	steps              []*step
	faults             []*faultSpec // every one in the file
	timed              []timedFault
	clears             []*yamlfile.Node // the names in `clear` steps
	wrongWays          wrongWays
	rules              []*rule
	thresholds         Thresholds
	sampled            []string       // the values that thresholds take statistics of
	variables          map[string]int // the slot of each in probe.variables
	chaos              *chaos
}

// Robots describes the scenario's robots, for a seed.
func (s *Scenario) Robots(seed uint64) []sim.Config {
	configs := slices.Clone(s.robots)
	arena := sim.NewArena(configs[0].World)
	for i := range configs {
		configs[i].Seed, configs[i].Arena = seed, arena
		if s.options.Sound != nil {
			configs[i].Microphone = &sim.Clip{Samples: s.options.Sound}
		}
	}
	return configs
}

// IsScripted reports whether there is anything to play: it is false for Unscripted's result.
func (s *Scenario) IsScripted() bool { return s.root != nil }

// HostMode says who the scenario was loaded to be played with.
func (s *Scenario) HostMode() HostMode { return s.options.Host }

// IsOpenEnded reports whether the robots and their host go on after the verdict.
func (s *Scenario) IsOpenEnded() bool { return s.options.OpenEnded }

// Roster describes the whole fleet, and says which shard of it Robots gives.
func (s *Scenario) Roster() Roster { return s.roster }

// Keys lists the top-level keys of a scenario file.
func Keys() []string {
	return []string{
		"name", "body", "world", "count", "ramp", "transport", "firmware", "revision", "seed", "clock", "start", "duration",
		"unregistered", "unprovisioned", "auto_consent", "activity", "allow", "needs",
		"steps", "faults", "always", "never", "thresholds", "chaos",
	}
}
