package scenario

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// selection is some of a scenario's robots, by index.
type selection []int

func (s selection) has(robot int) bool {
	_, found := slices.BinarySearch(s, robot)
	return found
}

// readSelection reads `robots`: names, a number of robots or a share of them.
// The last two take the first robots, so that a later step can pick the same.
// It picks from the whole fleet, so a shard may be left with none.
func (l *loader) readSelection(node *yamlfile.Node, fallback selection) selection {
	if node == nil && fallback != nil {
		return fallback
	}
	chosen, shard := selection{}, l.options.Roster.Shard
	choose := func(place int) {
		if shards := max(1, shard.Count); place%shards == shard.Index {
			chosen = append(chosen, place/shards)
		}
	}
	_, isNumber := node.AsNumber()
	if node == nil || isNumber || strings.HasSuffix(node.Text, "%") || node.Text == "all" {
		for place := range readShare(node, l.fleetSize()) {
			choose(place)
		}
		return chosen
	}
	names := l.fleetNames()
	for _, item := range node.OneOrList() {
		if place := slices.Index(names, yamlfile.Choice(item, "robot", names)); place >= 0 {
			choose(place)
		}
	}
	if len(node.OneOrList()) == 0 {
		node.Errorf("no robot is named here")
	}
	slices.Sort(chosen)
	return slices.Compact(chosen)
}

func (l *loader) isShard() bool { return l.options.Roster.Shard.Count > 1 }

// fleetSize counts the robots of all shards.
func (l *loader) fleetSize() int { return cmp.Or(len(l.roster.Bodies)*l.roster.Count, len(l.robots)) }

// fleetNames names the robots of all shards, in order.
func (l *loader) fleetNames() (names []string) {
	robots := l.robots
	if l.isShard() {
		unsplit := l.roster
		unsplit.Shard = Shard{}
		robots, _ = unsplit.Configs(robots[0]) // it held for the shard
	}
	for i := range robots {
		names = append(names, robots[i].Name())
	}
	return names
}

// readQuorum reads `at_least`. A shard cannot count on the others, so it must
// reach the number by itself, or with all that it has.
func (l *loader) readQuorum(node *yamlfile.Node, robots selection) int {
	if _, isNumber := node.AsNumber(); isNumber && l.isShard() {
		return min(len(robots), readShare(node, l.fleetSize()))
	}
	return min(len(robots), readShare(node, len(robots)))
}

// readShare reads how many of total: a number or a percentage, by default all.
func readShare(node *yamlfile.Node, total int) int {
	if node == nil || node.Text == "all" {
		return total
	}
	if !strings.HasSuffix(node.Text, "%") {
		return int(node.Int(1, int64(max(1, total))))
	}
	const roundingError = 1e-9
	return max(1, int(math.Ceil(node.Quantity("%", roundingError, 1)*float64(total)-roundingError)))
}

// perScope reads something once for each body that a selection includes.
func perScope[T any](l *loader, robots selection, read func(*bodyScope) T) map[*bodyScope]T {
	results := map[*bodyScope]T{}
	for _, robot := range robots {
		scope := l.scopeOf[robot]
		if _, done := results[scope]; !done {
			results[scope] = read(scope)
		}
	}
	return results
}
