package control

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/sim"
)

// FaultKind is a fault that this robot can have, on any of Targets.
type FaultKind struct {
	Name     string    `json:"do"`
	Doc      string    `json:"doc"`
	Targets  []string  `json:"on"`
	Instant  bool      `json:"instant"`
	Settings []Setting `json:"settings"`
}

// Setting is a key of a fault.
type Setting struct {
	Name    string   `json:"name"`
	Doc     string   `json:"doc"`
	Default string   `json:"default"`
	Choices []string `json:"choices,omitempty"`
	// NotOn lists the kind's targets that do not take the setting.
	NotOn []string `json:"not_on,omitempty"`
}

func faultKindsOf(config *sim.Config) []FaultKind {
	scope := faults.Scope{Body: config.Body, Profile: config.Profile, HostLinks: config.Transports()}
	return each(faults.Kinds, func(kind *faults.Kind) FaultKind {
		params, targets := kind.Params, scope.TargetsOf(kind)
		if kind.PerFrame {
			params = slices.Concat(params, faults.FilterParams)
		}
		settings := each(params, func(p faults.Param) Setting {
			setting := Setting{Name: p.Name, Doc: p.Doc, Default: p.Default, Choices: p.Choices}
			for _, target := range targets {
				if !scope.Takes(target, p) {
					setting.NotOn = append(setting.NotOn, target.On)
				}
			}
			return setting
		})
		return FaultKind{kind.Name, kind.Doc, each(targets, func(t faults.Target) string { return t.On }), kind.Instant, settings}
	})
}
