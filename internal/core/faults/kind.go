package faults

import (
	"slices"
	"time"
)

// Kinds lists every kind of fault, in the order of the reference.
var Kinds = withParams(slices.Concat(frameKinds, linkKinds, boardKinds, sensorKinds, actuatorKinds, powerKinds))

func withParams(kinds []*Kind) []*Kind {
	for _, kind := range kinds {
		var effect Effect
		kind.define(&effect)
		kind.Params = effect.params
	}
	return kinds
}

// Kind describes one kind of fault, for files, APIs and the reference alike.
type Kind struct {
	Name   string
	On     Class
	Doc    string
	Params []Param // as define declares them
	// Lasts is the default of "for"; 0 means to the end of the run.
	Lasts time.Duration
	// Instant kinds happen once, and take no "for".
	Instant bool
	// PerFrame kinds also take FilterParams.
	PerFrame bool
	// AddsFrames kinds spare a Parcel that is Added, or a stack of them would
	// multiply the traffic without bound.
	AddsFrames bool
	// SlowsLine kinds leave a queue, which speeds up when the last of them ends.
	SlowsLine bool
	// AltersHello kinds count a hit for each HELLO that their board sends.
	AltersHello bool

	// silences says that no handshake gets through what the fault selects.
	silences bool
	// checkTarget, if set, runs before the settings are read. It reports whether
	// the target can have the fault, and records an error if not.
	checkTarget func(*reader) bool
	// define declares the settings of one fault, by param, and sets its effect.
	define func(*Effect)
}

// Param is one setting of a kind.
type Param struct {
	Name string
	// Unit is an SI symbol of package units, or one of the constants below.
	Unit     string
	Min, Max float64
	Choices  []string
	// Default is as a file would write it, or Required, or "" for none.
	Default string
	Doc     string

	// field points to where the value goes. If it is nil, a finish function reads the setting.
	field any
}

// Units of a Param that are not physical ones.
const (
	Whole   = "number"
	Choice  = "name"
	Bytes   = "bytes"
	Frame   = "frame"
	Reading = "reading" // in the unit of the sensor
	Change  = "change"  // likewise, but a difference
)

// Required is the Default of a Param that must be given.
const Required = "required"

// Common limits of settings.
const (
	hour  = 3600
	large = 1e9
)

// param declares a setting. As in package flag, the result points to where its
// value will be once the fault has been read.
func param[T int | float64 | time.Duration | string | []byte](e *Effect, p Param) *T {
	value := new(T)
	p.field = value
	e.params = append(e.params, p)
	return value
}

// KindNames lists the names of Kinds, in order.
func KindNames() []string {
	names := make([]string, len(Kinds))
	for i, kind := range Kinds {
		names[i] = kind.Name
	}
	return names
}
