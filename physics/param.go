package physics

import "math"

// Param is one adjustable figure of a spec. The models stay finite for every
// combination of values within Min and Max, which the caller must enforce.
type Param struct {
	Name string // as in the sim section of a body file
	// Unit is one of kg, m, rad, rad/s, m/s^2, N*m, kg*m^2, V, A, C (charge),
	// ohm, s, Hz, K (an absolute temperature), % (a fraction from 0 to 1), or
	// empty for a plain number.
	Unit     string
	Min, Max float64  // inclusive
	Value    *float64 // points into the spec
	Doc      string
}

// Origin says where a catalogue model's figures come from.
type Origin struct {
	Source string // empty for a generic part
	// Published names the parameters that the source states, or that are
	// calculated from it or fitted to it. All the others are our assumptions.
	Published []string
}

// Units in which datasheets give their figures.
const (
	gravity     = 9.80665 // m/s²
	degree      = math.Pi / 180
	turn        = 2 * math.Pi
	rpm         = turn / 60
	kgmm        = gravity / 1000 // N·m
	ampereHour  = 3600           // C
	zeroCelsius = 273.15         // K
)
