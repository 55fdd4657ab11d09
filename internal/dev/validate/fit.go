package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/physics"
)

// fitted names the figures that can be fitted from each cell's runs. The pouch
// cell's runs include no charging, pulses or temperatures.
var fitted = map[string][]string{
	pouch: {"resistance", "transient_resistance", "transient_time", "polarisation_resistance", "polarisation_time", "knee_gain", "knee_width"},
	cylinder: {
		"resistance", "transient_resistance", "transient_time", "polarisation_resistance", "polarisation_time",
		"knee_gain", "full_gain", "knee_width", "activation",
	},
}

// adjusted multiplies a catalogue cell's fitted figures by e to the power of the
// first changes, and adds the rest to the inner points of its OCV curve.
func adjusted(model string, changes []float64) physics.CellSpec {
	spec := catalogueCell(model)
	for _, param := range spec.Params() {
		if i := slices.Index(fitted[model], param.Name); i >= 0 {
			*param.Value *= math.Exp(changes[i])
		}
	}
	spec.OCV = slices.Clone(spec.OCV)
	for i, change := range changes[len(fitted[model]):] {
		spec.OCV[i+1].Voltage += change
	}
	return spec
}

// voltageResiduals lists the weighted voltage errors on the rows that the fit may see.
func voltageResiduals(spec physics.CellSpec, runs []measurement) []float64 {
	const (
		step      = 0.1 // s
		lowWeight = 0.5 // the limit below lowCharge is twice as loose
	)
	var all []float64
	for _, r := range runs {
		if r.cell != spec.Model || r.weight == 0 {
			continue
		}
		for i, state := range r.replay(spec, step) {
			weight := r.weight / math.Sqrt(float64(len(r.rows)))
			if state.SoC < r.fitAbove {
				weight = 0
			} else if state.SoC < lowCharge {
				weight *= lowWeight
			}
			all = append(all, weight*(state.Voltage-r.rows[i].voltage))
		}
	}
	return all
}

// restedResiduals lists the weighted errors of the OCV curve at measured points. They
// keep the fit from bending the curve to make up for the resistances.
func restedResiduals(spec physics.CellSpec, points [][]float64) []float64 {
	var all []float64
	for _, point := range points {
		spec.SoC = point[0]
		rested := spec.Rig(spec.Ambient, 1)(0)
		all = append(all, (rested.Voltage-point[1])/math.Sqrt(float64(len(points))))
	}
	return all
}

// printFits starts from the catalogue, so it prints much the same figures
// unless the model or the runs have changed.
func printFits(out io.Writer, runs []measurement) error {
	points, err := readTable(restedFile, 2)
	if err != nil {
		return err
	}
	rested := map[string][][]float64{cylinder: points}
	for _, model := range physics.CellModels() {
		unknowns := len(fitted[model]) + len(catalogueCell(model).OCV) - 2
		spec := adjusted(model, leastSquares(unknowns, func(changes []float64) []float64 {
			candidate := adjusted(model, changes)
			return append(voltageResiduals(candidate, runs), restedResiduals(candidate, rested[model])...)
		}))
		fmt.Fprintf(out, "%s\n  ocv: %.3f\n", model, spec.OCV)
		for _, param := range spec.Params() {
			if slices.Contains(fitted[model], param.Name) {
				fmt.Fprintf(out, "  %s: %.3g\n", param.Name, *param.Value)
			}
		}
		for _, r := range runs {
			if r.cell == model {
				fmt.Fprint(out, r.tableRow(r.replay(spec, physics.DefaultStep.Seconds())))
			}
		}
	}
	return nil
}

// leastSquares minimises the sum of the squared residuals by damped
// Gauss-Newton steps from zero.
func leastSquares(unknowns int, residuals func([]float64) []float64) []float64 {
	const (
		rounds  = 25
		nudge   = 1e-5
		damping = 1e-5 // holds back what the runs say little about
	)
	x := make([]float64, unknowns)
	for range rounds {
		base := residuals(x)
		slopes := make([][]float64, unknowns)
		for i := range x {
			nudged := slices.Clone(x)
			nudged[i] += nudge
			slopes[i] = residuals(nudged)
			for k := range base {
				slopes[i][k] = (slopes[i][k] - base[k]) / nudge
			}
		}
		equations := make([][]float64, unknowns)
		for i := range equations {
			for j := range x {
				equations[i] = append(equations[i], dot(slopes[i], slopes[j]))
			}
			equations[i][i] += damping
			equations[i] = append(equations[i], -dot(slopes[i], base))
		}
		for i, step := range solve(equations) {
			x[i] += step
		}
	}
	return x
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// solve takes the rows of a positive definite system, each ending in its right-hand side.
func solve(equations [][]float64) []float64 {
	for i, pivot := range equations {
		for j, other := range equations {
			if j != i {
				factor := other[i] / pivot[i]
				for k := range other {
					other[k] -= factor * pivot[k]
				}
			}
		}
	}
	x := make([]float64, len(equations))
	for i, equation := range equations {
		x[i] = equation[len(x)] / equation[i]
	}
	return x
}
