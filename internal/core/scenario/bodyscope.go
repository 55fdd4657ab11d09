package scenario

import (
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/formula"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/sim"
)

// bodyScope is what a scenario's names mean for the robots of one body.
type bodyScope struct {
	faults.Scope
	scenario *Scenario
	values   map[string]*sim.Value
	terms    map[string]term
	names    []string // of terms, in order

	readsHost bool   // an expression reads what the host has seen
	hidden    string // a value that the expression being compiled cannot have

	patterns     []*framePattern
	patternIndex map[string]int // by their whole text
	awaited      map[int][]int  // patterns, by stretch
	forbidden    []forbiddenPattern
	rules        []scopedRule
	sampled      []term // as Scenario.sampled
}

type (
	term       = formula.Term[*probe]
	expression = formula.Formula[*probe]
)

func newBodyScope(s *Scenario, config sim.Config) *bodyScope {
	scope := &bodyScope{
		Scope: faults.Scope{Body: config.Body, Profile: config.Profile, HostLinks: config.Transports()}, scenario: s,
		values: map[string]*sim.Value{}, terms: map[string]term{}, patternIndex: map[string]int{}, awaited: map[int][]int{},
	}
	for _, value := range config.Values() {
		if scope.define(term{Name: value.Name, Unit: value.Unit, Get: func(p *probe) float64 { return value.Get(p.robot) }}) {
			scope.values[value.Name] = value
		}
	}
	for _, value := range scope.hostValues() {
		scope.define(term{Name: value.Name, Unit: value.Unit, Get: func(p *probe) float64 { return p.seen(value.get) }})
	}
	return scope
}

func (scope *bodyScope) define(t term) bool {
	_, taken := scope.terms[t.Name]
	if !taken {
		scope.terms[t.Name], scope.names = t, append(scope.names, t.Name)
	}
	return !taken
}

// Find implements formula.Names.
func (scope *bodyScope) Find(name string) (term, bool) {
	t, ok := scope.terms[name]
	scope.readsHost = scope.readsHost || ok && strings.HasPrefix(name, hostPrefix)
	if scope.isHidden(name) {
		scope.hidden = name
	}
	return t, ok
}

// List implements formula.Names.
func (scope *bodyScope) List() []string { return scope.names }

// condition compiles an expression that is true or false; nil if it is wrong.
func (scope *bodyScope) condition(node *yamlfile.Node) *expression {
	defer scope.checkWasOnWire(node)
	return compile(node, scope, formula.CompileCondition[*probe])
}

// expression compiles any expression; nil if it is wrong.
func (scope *bodyScope) expression(node *yamlfile.Node) *expression {
	defer scope.checkWasOnWire(node)
	return compile(node, scope, formula.Compile[*probe])
}

// number compiles an expression that gives a number.
func (scope *bodyScope) number(node *yamlfile.Node) *expression {
	e := scope.expression(node)
	if e != nil && e.Unit.IsFlag {
		node.Errorf("%q is true or false, and a number is needed; write \"CONDITION ? A : B\", in quotes", node.Text)
	}
	return e
}

func compile[E any](node *yamlfile.Node, names formula.Names[E], compiler func(string, formula.Names[E]) (*formula.Formula[E], error)) *formula.Formula[E] {
	if node.Kind == yamlfile.Map {
		node.Errorf("expected an expression, found a map; quote an expression that holds \": \" or starts with a bracket")
		return nil
	}
	compiled, err := compiler(node.Str(), names)
	if err != nil {
		node.Errorf("%v", err)
	}
	return compiled
}
