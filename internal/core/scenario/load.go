package scenario

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// loader holds the state of one Load.
type loader struct {
	yamlfile.Reader
	*Scenario
	// repeats is how often the steps being read will run, at the least.
	repeats   int
	lacksHost bool // a step needs a host program, and there is none
	depth     int  // of the loops around the step being read
	stretch   int  // of that step
}

func newLoader(file string, options Options) *loader {
	options.Profile = cmp.Or(options.Profile, protocol.DefaultProfile())
	if options.OpenEnded = options.OpenEnded || options.Host == AnyHost; !options.OpenEnded {
		options.HostTimeout = cmp.Or(options.HostTimeout, DefaultHostTimeout)
	}
	return &loader{Scenario: &Scenario{File: file, Runs: 1, options: options, variables: map[string]int{}}, repeats: 1}
}

// Unscripted returns the robots that options describe, with nothing to play.
// Those of a fleet differ in charge, clock and tick phase.
func Unscripted(options Options) (*Scenario, error) {
	options.Roster.Varied = true
	l := newLoader("", options)
	if err := l.readRobots(); err != nil {
		return nil, err
	}
	return l.Scenario, nil
}

// Load reads a scenario, and checks every name in it against its bodies. file
// is the name that errors show, and that paths inside are relative to.
func Load(file string, data []byte, options Options) (*Scenario, error) {
	l := newLoader(file, options)
	if l.root = l.Parse(file, data); l.root == nil {
		return nil, l.Err()
	}
	if !l.root.Present() {
		l.root.Errorf(`the file is empty; a scenario starts like "body: isaac.yaml"`)
	}
	l.root.Only(Keys()...)
	if l.Count() > 0 {
		return nil, l.Err()
	}
	if err := l.readRobots(); err != nil || l.Count() > 0 {
		return nil, cmp.Or(err, l.Err())
	}
	l.readSettings()
	l.readTimedFaults(l.root.Get("faults"))
	l.steps = l.readSteps(l.root.Get("steps"), l.readSelection(nil, nil))
	l.readRules("always")
	l.readRules("never")
	l.readThresholds(l.root.Get("thresholds"))
	l.readChaos(l.root.Get("chaos"))
	if l.Count() == 0 {
		l.checkClears()
		l.wrongWays.check()
	}
	if len(l.steps) == 0 && l.duration == 0 && !l.options.OpenEnded && l.Count() == 0 {
		l.root.Errorf("the scenario would end at once; add \"steps\" or a \"duration\"")
	}
	if err := l.Err(); l.lacksHost {
		return nil, NeedsHostError{err}
	} else if err != nil {
		return nil, err
	}
	return l.Scenario, nil
}

func (l *loader) readSettings() {
	l.Name = cmp.Or(l.root.Get("name").Str(), yamlfile.Stem(l.File))
	if seed := l.root.Get("seed"); seed.Present() {
		var err error
		if l.Seed, err = strconv.ParseUint(strings.TrimSpace(seed.Str()), 10, 64); err != nil {
			l.Seed = uint64(seed.Int(0, 1<<53))
		}
		l.HasSeed = true
	}
	l.startAtBoot = yamlfile.Choice(l.root.Get("start"), "start", []string{"acknowledged", "boot"}) == "boot"
	l.duration = l.root.Get("duration").Duration()
	for _, item := range l.root.Get("allow").OneOrList() {
		l.allowsUnknownRules = yamlfile.Choice(item, "allowance", []string{"unknown_rules"}) != ""
	}
}

// readTime reads a length of time, which may be the word host_timeout.
func (l *loader) readTime(node *yamlfile.Node, fallback time.Duration) time.Duration {
	switch {
	case node == nil:
		return fallback
	case node.Text == "host_timeout":
		return cmp.Or(l.options.HostTimeout, DefaultHostTimeout)
	}
	return node.Duration()
}

// NeedsHostError is Load's error for a file with steps that only HostCommand can play.
type NeedsHostError struct{ error }

func (e NeedsHostError) Unwrap() error { return e.error }

// needs records a problem unless the scenario is played with a certain host.
func (l *loader) needs(node *yamlfile.Node, mode HostMode, what string) {
	switch {
	case l.options.Host == mode:
	case mode == BuiltInHost:
		node.Errorf("%s needs the built-in host, and here the host is your own; make yours act with \"exec\", or run `isaac-sim test` with no command", what)
	default:
		l.lacksHost = true
		node.Errorf("%s needs a host program; run `isaac-sim test FILE -- COMMAND`", what)
	}
}
