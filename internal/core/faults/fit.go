package faults

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// TargetsOf lists the targets on which Read accepts a kind of fault.
func (s Scope) TargetsOf(kind *Kind) []Target {
	targets := s.Targets(kind.On)
	if kind.checkTarget == nil {
		return targets
	}
	var unread yamlfile.Reader // takes the reasons for refusals
	on := unread.Parse("", []byte("on: target")).Get("on")
	return slices.DeleteFunc(targets, func(target Target) bool {
		return !kind.checkTarget(&reader{Scope: s, Fault: &Fault{Kind: kind, Target: target}, on: on})
	})
}

// Takes reports whether a target can be given a setting of one of its kinds of fault.
func (s Scope) Takes(target Target, setting Param) bool {
	return setting.Name != "axis" || sensors.Of(s.Body.Sensors[target.Index].Class).Shape == sensors.Inertial
}
