package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/isaac-tools/isaac-sim/physics"
)

const page = "validation.md"

// writeDocs replaces the page's tables, and its plots.
func writeDocs(folder string, runs []measurement) error {
	old, err := os.ReadFile(filepath.Join(folder, page))
	if err != nil {
		return fmt.Errorf("%w; run this from the repository's root", err)
	}
	files, err := render(string(old), runs)
	if err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// render returns the text of each file, by name. In the page, a table stands
// between "<!-- its name -->" and "<!-- end -->".
func render(text string, runs []measurement) (map[string]string, error) {
	const step, end = physics.DefaultStep, "<!-- end -->"
	panels := map[string][]panel{}
	cells := "| Cell | Run | In the fit | Above 20% | Limit | Whole run | Limit |\n|---|---|---|--:|--:|--:|--:|\n"
	for _, r := range runs {
		states := r.replay(catalogueCell(r.cell), step.Seconds())
		cells += r.tableRow(states)
		panels[r.cell] = append(panels[r.cell], r.panel(states))
	}
	for name, table := range map[string]string{
		"motors": checkTable(motorChecks(step)), "cells": cells, "charging": checkTable(chargeChecks(step)), "imus": checkTable(imuChecks(step)),
	} {
		start := "<!-- " + name + " -->\n"
		before, rest, _ := strings.Cut(text, start)
		_, after, ok := strings.Cut(rest, end)
		if !ok {
			return nil, fmt.Errorf("%s has no place for the table of %s; add %q", page, name, start+end)
		}
		text = before + start + "\n" + table + "\n" + end + after
	}
	for _, sheet := range motorSheets {
		panels["motors"] = append(panels["motors"], sheet.panel())
	}
	files := map[string]string{page: text}
	for name, group := range panels {
		files["validation-"+name+".svg"] = drawSVG(group)
	}
	return files, nil
}

func checkTable(checks []check) string {
	table := "| Part | Figure | Reference | Model | Error | Limit |\n|---|---|--:|--:|--:|--:|\n"
	for _, c := range checks {
		digits := 3
		if c.model >= 1000 {
			digits = 4
		}
		miss := strings.Replace(fmt.Sprintf("%+.1f%%", 100*c.relativeError()), "-0.0", "+0.0", 1)
		table += fmt.Sprintf("| %s | %s | %.4g %s | %.*g %s | %s | %.0f%% |\n", c.part, c.figure, c.reference, c.unit, digits, c.model, c.unit, miss, 100*c.limit)
	}
	return table
}

func (r *measurement) name() string { return fmt.Sprintf("%s, %.0f °C", r.title, r.celsius) }

func (r *measurement) tableRow(states []physics.CellState) string {
	millivolts := func(volts float64) string {
		if volts == 0 {
			return "none"
		}
		return fmt.Sprintf("%.0f mV", 1000*volts)
	}
	line := func(name, use string, upper, whole float64) string {
		return fmt.Sprintf("| `%s` | %s | %s | %s | %s | %s | %s |\n",
			r.cell, name, use, millivolts(upper), millivolts(r.upperLimit), millivolts(whole), millivolts(r.wholeLimit))
	}
	upper, whole := r.rms(states, lowCharge, 1), r.rms(states, 0, 1)
	switch {
	case r.weight == 0:
		return line(r.name(), "**held out**", upper, whole)
	case r.fitAbove == 0:
		return line(r.name(), "yes", upper, whole)
	default:
		return line(r.name(), fmt.Sprintf("above %.0f%%", 100*r.fitAbove), upper, whole) +
			line(fmt.Sprintf("the same below %.0f%%", 100*r.fitAbove), "**held out**", r.rms(states, lowCharge, r.fitAbove), r.rms(states, 0, r.fitAbove))
	}
}

func (r *measurement) panel(states []physics.CellState) panel {
	var volts, errors []point
	for i, row := range r.rows {
		minutes := row.time / 60
		volts, errors = append(volts, point{minutes, states[i].Voltage}), append(errors, point{minutes, 1000 * (states[i].Voltage - row.voltage)})
	}
	voltage := chart{y: axis{"model (V)", 2.5, 4.5, 0.5}, colour: modelColour}
	miss := chart{y: axis{"error (mV)", -150, 150, 50}, colour: errorColour, allowed: 1000 * r.upperLimit}
	voltage.curve, voltage.band = downsample(volts)
	miss.curve, miss.band = downsample(errors)
	title := r.name()
	if r.weight == 0 {
		title += " (held out)"
	}
	return panel{title, axisTo("minutes", volts[len(volts)-1].x), [2]chart{voltage, miss}}
}

func (s motorSheet) panel() panel {
	const (
		points   = 20
		headroom = 1.1
	)
	speed := chart{y: axisTo("speed (rpm)", headroom*s.freeRPM), colour: modelColour}
	current := chart{y: axisTo("current (A)", headroom*s.stallAmps), colour: errorColour}
	speed.marks = []point{{0, s.freeRPM}, {s.bestTorque, s.bestRPM}, {s.stallTorque, 0}}
	current.marks = []point{{0, s.freeAmps}, {s.bestTorque, s.bestAmps}, {s.stallTorque, s.stallAmps}}
	for i := range points + 1 {
		torque := s.stallTorque * float64(i) / points
		turning, amps := s.underLoad(torque, physics.DefaultStep)
		speed.curve, current.curve = append(speed.curve, point{torque, turning}), append(current.curve, point{torque, amps})
	}
	return panel{fmt.Sprintf("%s (%s) at %d V", s.model, s.part, ratedVolts), axisTo("load (kg·mm)", 8), [2]chart{speed, current}}
}
