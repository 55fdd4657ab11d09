package scenarios

import "github.com/isaac-tools/isaac-sim/sim"

// StepDoc describes one kind of step.
type StepDoc struct {
	Key, Example, Doc string
}

// StepDocs lists the kinds of step.
func StepDocs() (docs []StepDoc) {
	for _, kind := range stepKinds() {
		docs = append(docs, StepDoc{kind.key, kind.example, kind.doc})
	}
	return docs
}

// HostValueDoc describes a value that the host has seen, as [sim.Value] does a true one.
type HostValueDoc struct {
	Form, Doc string
	Unit      sim.Unit
}

// HostValueDocs lists what the host can see of a robot.
func HostValueDocs(config sim.Config) (docs []HostValueDoc) {
	for _, value := range newCast(nil, config).hostValues() {
		docs = append(docs, HostValueDoc{value.form, value.doc, value.unit})
	}
	return docs
}
