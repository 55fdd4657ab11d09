package worlds

import (
	"math"
	"math/cmplx"

	"github.com/isaac-tools/isaac-sim/physics"
)

// Points are complex numbers here, so that turning one is a product.

func plane(v physics.Vector) complex128  { return complex(v.X, v.Y) }
func vector(z complex128) physics.Vector { return physics.Vector{X: real(z), Y: imag(z)} }
func rotation(angle float64) complex128  { return cmplx.Rect(1, angle) }

// arc sweeps a spoke round a centre, anticlockwise, and includes both ends.
func arc(centre, spoke complex128, sweep float64) physics.Path {
	pieces := max(int(math.Round(math.Abs(sweep)/curveStep)), 1)
	path := make(physics.Path, pieces+1)
	for i := range path {
		path[i] = vector(centre + spoke*rotation(sweep*float64(i)/float64(pieces)))
	}
	return path
}

// rounded replaces each corner with an arc of a radius, or of a smaller one where
// that would take more than half of a side. It gives up past maxPoints.
func rounded(corners physics.Path, closed bool, radius float64) physics.Path {
	const tiny = 1e-6 // rad, and m
	var path physics.Path
	add := func(points ...physics.Vector) {
		for _, point := range points {
			// Arcs that meet in the middle of a side would leave a sliver between them.
			if len(path) == 0 || cmplx.Abs(plane(point)-plane(path[len(path)-1])) > tiny {
				path = append(path, point)
			}
		}
	}
	count := len(corners)
	for i := 0; i < count && len(path) <= maxPoints; i++ {
		corner := plane(corners[i])
		inLength, inAngle := cmplx.Polar(corner - plane(corners[(i+count-1)%count]))
		outLength, outAngle := cmplx.Polar(plane(corners[(i+1)%count]) - corner)
		bend := math.Remainder(outAngle-inAngle, 2*math.Pi)
		if math.Abs(bend) < tiny || math.Abs(bend) > math.Pi-tiny || !closed && (i == 0 || i == count-1) {
			add(corners[i])
			continue
		}
		slope := math.Tan(bend / 2)
		setback := min(radius*math.Abs(slope), inLength/2, outLength/2)
		spoke := rotation(inAngle) * complex(0, -setback/slope)
		add(arc(corner-cmplx.Rect(setback, inAngle)-spoke, spoke, bend)...)
	}
	if last := len(path) - 1; closed && last > 0 && cmplx.Abs(plane(path[0])-plane(path[last])) <= tiny {
		return path[:last]
	}
	return path
}
