package main

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/physics"
)

var bothSteps = []time.Duration{physics.DefaultStep, physics.DefaultStep / 2}

func measuredRuns(t *testing.T) []measurement {
	t.Helper()
	runs, err := loadRuns()
	if errors.Is(err, errNoData) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestPartsMeetTheirPublishedFigures(t *testing.T) {
	for _, step := range bothSteps {
		for _, c := range slices.Concat(motorChecks(step), chargeChecks(step), imuChecks(step)) {
			if !(math.Abs(c.relativeError()) <= c.limit) {
				t.Errorf("%s, in steps of %v: %s is %.4g %s, want %.4g", c.part, step, c.figure, c.model, c.unit, c.reference)
			}
		}
	}
}

func TestCellsFollowTheMeasuredRuns(t *testing.T) {
	for _, r := range measuredRuns(t) {
		for _, step := range bothSteps {
			states := r.replay(catalogueCell(r.cell), step.Seconds())
			for above, limit := range map[float64]float64{lowCharge: r.upperLimit, 0: r.wholeLimit} {
				if got := r.rms(states, above, 1); limit > 0 && !(got <= limit) {
					t.Errorf("%s, in steps of %v: %.4f V RMS above a charge of %v, want at most %v", r.file, step, got, above, limit)
				}
			}
		}
	}
}

func TestThePageIsUpToDate(t *testing.T) {
	const docs = "../../../docs"
	runs := measuredRuns(t)
	old, err := os.ReadFile(filepath.Join(docs, page))
	if err != nil {
		t.Fatal(err)
	}
	files, err := render(string(old), runs)
	if err != nil || files[page] != string(old) {
		t.Errorf("%s is stale (error %v); run: go run ./internal/dev/validate", page, err)
	}
}

func TestLeastSquaresFindsADecay(t *testing.T) {
	got := leastSquares(2, func(x []float64) (misses []float64) {
		for _, at := range []float64{0, 0.5, 1, 2} {
			misses = append(misses, (1+x[0])*math.Exp(-x[1]*at)-1.5*math.Exp(-0.7*at))
		}
		return misses
	})
	if math.Abs(got[0]-0.5) > 1e-6 || math.Abs(got[1]-0.7) > 1e-6 {
		t.Errorf("got %v, want 0.5 and 0.7", got)
	}
}
