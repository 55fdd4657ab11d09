package scenario

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/sim"
)

// StepDoc describes one kind of step.
type StepDoc struct {
	Key, Example, Doc string
	Beside            []string // other keys that the step may have
}

// StepDocs lists the kinds of step.
func StepDocs() []StepDoc { return docsOf(stepKinds()) }

// Actions lists the steps that [Act] can do.
func Actions() []StepDoc {
	return docsOf(slices.DeleteFunc(stepKinds(), func(kind stepKind) bool { return !kind.overHTTP }))
}

func docsOf(kinds []stepKind) (docs []StepDoc) {
	for _, kind := range kinds {
		docs = append(docs, StepDoc{kind.key, kind.example, kind.doc, kind.beside})
	}
	return docs
}

// FeatureNames lists what `needs` can ask a board to have, or not to have.
func FeatureNames() (names []string) {
	for _, f := range features() {
		names = append(names, f.name)
	}
	return names
}

// HostValueDoc describes a value that the host has seen, as [sim.Value] does a true one.
type HostValueDoc struct {
	Form, Doc string
	Unit      sim.Unit
}

// HostValueDocs lists what the host can see of a robot.
func HostValueDocs(config sim.Config) (docs []HostValueDoc) {
	for _, value := range newBodyScope(nil, config).hostValues() {
		docs = append(docs, HostValueDoc{value.form, value.doc, value.unit})
	}
	return docs
}
