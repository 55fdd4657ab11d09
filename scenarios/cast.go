package scenarios

import (
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/scenarios/formula"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/faults"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// cast is what a scenario's names mean for the robots of one body.
type cast struct {
	faults.Scope
	scenario *Scenario
	values   map[string]*sim.Value
	terms    map[string]term
	names    []string // of terms, in order

	patterns []*framePattern
	rules    []castRule
	sampled  []term // as Scenario.sampled
}

type (
	term       = formula.Term[*probe]
	expression = formula.Formula[*probe]
)

func newCast(s *Scenario, config sim.Config) *cast {
	c := &cast{Scope: config.FaultScope(), scenario: s, values: map[string]*sim.Value{}, terms: map[string]term{}}
	for _, value := range config.Values() {
		if c.define(term{Name: value.Name, Unit: value.Unit, Get: func(p *probe) float64 { return value.Get(p.robot) }}) {
			c.values[value.Name] = value
		}
	}
	for _, value := range hostValues(config.Body) {
		c.define(term{Name: value.name, Unit: sim.Plain, Get: func(p *probe) float64 { return p.seen(value.get) }})
	}
	return c
}

func (c *cast) define(t term) bool {
	_, taken := c.terms[t.Name]
	if !taken {
		c.terms[t.Name], c.names = t, append(c.names, t.Name)
	}
	return !taken
}

// Find implements formula.Names.
func (c *cast) Find(name string) (term, bool) {
	t, ok := c.terms[name]
	return t, ok
}

// List implements formula.Names.
func (c *cast) List() []string { return c.names }

// condition compiles an expression that is true or false; nil if it is wrong.
func (c *cast) condition(node *yamlfile.Node) *expression {
	return compile(node, func(text string) (*expression, error) {
		return formula.CompileCondition(text, formula.Names[*probe](c))
	})
}

// expression compiles any expression; nil if it is wrong.
func (c *cast) expression(node *yamlfile.Node) *expression {
	return compile(node, func(text string) (*expression, error) { return formula.Compile(text, formula.Names[*probe](c)) })
}

func compile[F any](node *yamlfile.Node, compiler func(string) (*F, error)) *F {
	if node.Kind == yamlfile.Map {
		node.Errorf("expected an expression, found a map; quote an expression that holds \": \" or starts with a bracket")
		return nil
	}
	compiled, err := compiler(node.Str())
	if err != nil {
		node.Errorf("%v", err)
	}
	return compiled
}

// hostValue is something that the host has seen on the wire.
type hostValue struct {
	name, form, doc string
	get             func(*host.Seen) (float64, bool)
}

func hostValues(body *bodies.Body) []hostValue {
	values := []hostValue{
		{"host.frames", "host.frames", "Frames that reached the host and could be read.", func(s *host.Seen) (float64, bool) {
			return float64(s.Frames), true
		}},
		{"host.unreadable", "host.unreadable", "Those with a bad CRC, an unknown type or too short a payload.", func(s *host.Seen) (float64, bool) {
			return float64(s.Unreadable), true
		}},
	}
	for i, part := range body.Actuators {
		if part.Encoder {
			values = append(values, hostValue{
				"host." + sim.Identifier(part.ID) + ".ticks", "host.ACTUATOR.ticks", "Its count in the latest ENC.",
				func(s *host.Seen) (float64, bool) {
					ticks, known := s.Ticks(i)
					return float64(ticks), known
				},
			})
		}
	}
	for i, part := range body.Sensors {
		suffixes, form := []string{"value"}, "host.SENSOR."
		if part.Class == bodies.Motion {
			suffixes, form = framespec.Axes, "host.IMU."
		}
		for axis, suffix := range suffixes {
			values = append(values, hostValue{
				"host." + sim.Identifier(part.ID) + "." + suffix, form + suffix, "Its latest reading in SENSE, in the units of the wire.",
				func(s *host.Seen) (float64, bool) {
					reading, known := s.Reading(i)
					return reading.Values[axis], known
				},
			})
		}
	}
	return values
}

// seen reads a value from the host of the first link that is up and has it.
func (p *probe) seen(get func(*host.Seen) (float64, bool)) float64 {
	latest := math.NaN()
	for link, h := range slices.Backward(p.hosts) {
		if number, known := get(&h.Seen); known && (p.robot.IsUp(link) || math.IsNaN(latest)) {
			latest = number
		}
	}
	return latest
}
