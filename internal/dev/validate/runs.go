package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/physics"
)

const (
	pouch    = "lipo-pouch"
	cylinder = "ncr18650pf"

	lowCharge = 0.2 // the limits are tighter above this
)

// measurement is one measured run of a cell, with the limits on the model's error.
type measurement struct {
	file, cell, title string
	soc, celsius      float64 // at the start; of the chamber
	currentError      float64 // share by which the logged current is taken to be too high
	weight            float64 // in the fit; 0 holds the run out
	fitAbove          float64 // rows at a lower charge are held out
	upperLimit        float64 // V RMS above lowCharge; 0 for none
	wholeLimit        float64 // V RMS; 0 for none
	rows              []row
}

// row is one sample of a measurement. Its current has flowed since the row before.
type row struct {
	time, current, voltage float64
	celsius                float64
}

var knownRuns = []measurement{
	{file: "pouch_discharge_c10", cell: pouch, title: "C/10 discharge", soc: 1, celsius: 25, weight: 1, upperLimit: 0.025, wholeLimit: 0.05},
	{file: "pouch_discharge_0p5c", cell: pouch, title: "0.5C discharge", soc: 1, celsius: 25, upperLimit: 0.025, wholeLimit: 0.05},
	{file: "pouch_discharge_2c", cell: pouch, title: "2C discharge", soc: 1, celsius: 25, weight: 1, upperLimit: 0.025, wholeLimit: 0.05},
	{file: "pf_25c_drive_mixed", cell: cylinder, title: "drive cycle", soc: 1, celsius: 25, weight: 1, upperLimit: 0.025, wholeLimit: 0.05},
	{file: "pf_25c_pulses_soc50", cell: cylinder, title: "pulses to 6C", soc: 0.5, celsius: 25, weight: 0.4, upperLimit: 0.025, wholeLimit: 0.05},
	{file: "pf_25c_charge_cccv", cell: cylinder, title: "CC-CV charge", soc: 0.048, celsius: 25, weight: 0.5, upperLimit: 0.025, wholeLimit: 0.05},
	{file: "pf_25c_discharge_1c", cell: cylinder, title: "1C discharge", soc: 1, celsius: 25, upperLimit: 0.025, wholeLimit: 0.05},
	// This run logs 2.997 Ah from a cell of 2.9 Ah, so only once scaled can its end match.
	{file: "pf_25c_discharge_c20", cell: cylinder, title: "C/20 discharge", soc: 1, celsius: 25, upperLimit: 0.025},
	{file: "pf_25c_discharge_c20", cell: cylinder, title: "C/20 scaled to 2.9 Ah", soc: 1, celsius: 25, currentError: 2.997/2.9 - 1, upperLimit: 0.025, wholeLimit: 0.05},
	{file: "pf_0c_drive_mixed", cell: cylinder, title: "drive cycle", soc: 1, celsius: 0, weight: 0.5, fitAbove: 0.5, upperLimit: 0.06},
}

// restedFile holds the cylinder's voltage at rest, by state of charge.
const restedFile = "pf_25c_ocv"

func loadRuns() ([]measurement, error) {
	var runs []measurement
	for _, r := range knownRuns {
		table, err := readTable(r.file, 3)
		if err != nil {
			return nil, err
		}
		for _, values := range table {
			values = append(values, r.celsius) // for a run that did not measure it
			r.rows = append(r.rows, row{values[0], values[1] / (1 + r.currentError), values[2], values[3]})
		}
		runs = append(runs, r)
	}
	return runs, nil
}

// readTable returns the numbers of a data file, which has at least so many columns.
func readTable(name string, columns int) ([][]float64, error) {
	folder := os.Getenv(dataVariable)
	if folder == "" {
		return nil, errNoData
	}
	path := filepath.Join(folder, name+".csv")
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(records) < 2 || len(records[0]) < columns {
		return nil, fmt.Errorf("%s: expected a header and rows of at least %d columns", path, columns)
	}
	table := make([][]float64, len(records)-1)
	for i, record := range records[1:] {
		table[i] = make([]float64, len(record))
		for column, text := range record {
			if table[i][column], err = strconv.ParseFloat(text, 64); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+2, err)
			}
		}
	}
	return table, nil
}

func catalogueCell(model string) physics.CellSpec {
	spec, _ := physics.CellModel(model)
	return spec
}

// replay forces the run's current through a cell in steps of dt seconds, and
// returns its state at each row. Only the first temperature is taken from the run.
func (r *measurement) replay(spec physics.CellSpec, dt float64) []physics.CellState {
	spec.SoC, spec.Ambient = r.soc, units.ZeroCelsius+r.celsius
	step := spec.Rig(units.ZeroCelsius+r.rows[0].celsius, dt)
	states := make([]physics.CellState, len(r.rows))
	steps := 0
	var state physics.CellState
	for i, row := range r.rows {
		for end := max(int(math.Round(row.time/dt)), 1); steps < end; steps++ {
			state = step(row.current)
		}
		states[i] = state
	}
	return states
}

// rms is the voltage error over the rows at a charge from low to high.
func (r *measurement) rms(states []physics.CellState, low, high float64) float64 {
	var squares, count float64
	for i, state := range states {
		if state.SoC >= low && state.SoC <= high {
			miss := state.Voltage - r.rows[i].voltage
			squares += miss * miss
			count++
		}
	}
	return math.Sqrt(squares / count)
}
