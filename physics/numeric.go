package physics

import (
	"math"
	"math/rand/v2"
)

func clamp(x, low, high float64) float64 { return max(low, min(x, high)) }

// bounded clamps an input to between 0 and high, and takes NaN as 0.
func bounded(x, high float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return clamp(x, 0, high)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func quantise(x, resolution float64) float64 {
	return math.RoundToEven(x/resolution) * resolution
}

// randomSource is one named random stream. Its zero value, which ideal robots use,
// always draws zero.
type randomSource struct {
	stream *rand.Rand
}

// normal draws with a standard deviation of 1.
func (c randomSource) normal() float64 {
	if c.stream == nil {
		return 0
	}
	return c.stream.NormFloat64()
}

// within draws a manufacturing error between -limit and limit, most likely near zero.
func (c randomSource) within(limit float64) float64 {
	if c.stream == nil {
		return 0
	}
	return (c.stream.Float64() - c.stream.Float64()) * limit
}

// randomSources returns a robot's random stream of the given name.
type randomSources func(source string) randomSource

// Vector is a point or a direction on the floor.
type Vector struct {
	X, Y float64
}

// direction returns the unit vector at an angle.
func direction(angle float64) Vector {
	sin, cos := math.Sincos(angle)
	return Vector{cos, sin}
}

// smallDirection approximates direction by a Taylor series, for the small angle
// turned in one step. It saves only 2.2% of the instructions of BenchmarkScenario,
// and stays because math.Sincos would change the bytes of the golden transcripts.
func smallDirection(angle float64) Vector {
	square := angle * angle
	if square > 0.04 {
		return direction(angle)
	}
	return Vector{1 - square*(1.0/2-square*(1.0/24)), angle * (1 - square*(1.0/6-square*(1.0/120)))}
}

func (v Vector) plus(w Vector) Vector   { return Vector{v.X + w.X, v.Y + w.Y} }
func (v Vector) minus(w Vector) Vector  { return Vector{v.X - w.X, v.Y - w.Y} }
func (v Vector) times(k float64) Vector { return Vector{v.X * k, v.Y * k} }
func (v Vector) dot(w Vector) float64   { return v.X*w.X + v.Y*w.Y }
func (v Vector) cross(w Vector) float64 { return v.X*w.Y - v.Y*w.X }

func (v Vector) length() float64 { return math.Sqrt(v.dot(v)) }

// left turns v by a right angle, anticlockwise.
func (v Vector) left() Vector { return Vector{-v.Y, v.X} }

// rotated turns v by the angle of a unit vector.
func (v Vector) rotated(by Vector) Vector {
	return Vector{v.X*by.X - v.Y*by.Y, v.X*by.Y + v.Y*by.X}
}
