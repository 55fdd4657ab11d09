package fleet

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// maxListed is how many robots of each body the summary lists in full.
const maxListed = 3

// Summary returns the text that starts a run: what is running where, and what to do
// next. profileFile is "" for the default profile, and hostFlags are what
// `isaac-sim host` needs beside an address. They are nil if the run starts its own host.
func (f *Fleet) Summary(profileFile string, hostFlags []string) string {
	var text strings.Builder
	for first := 0; first < len(f.options.Robots); {
		body, count := f.options.Robots[first].Body, 0
		for first+count < len(f.options.Robots) && f.options.Robots[first+count].Body == body {
			count++
		}
		fmt.Fprintln(&text, describeBody(body, count))
		parts := framespec.PartNames(body, 0)
		writeRows(&text, row{"actuators", numbered(parts.Actuators)}, row{"sensors", numbered(parts.Sensors)}, row{"body hash", f.Ready.Robots[first].BodyHash})
		for _, robot := range f.Ready.Robots[first : first+min(count, maxListed)] {
			if count > 1 {
				fmt.Fprintln(&text, robot.Name)
			}
			for _, d := range f.Ready.describe(&robot) {
				writeRows(&text, d.robotRows...)
			}
		}
		if count > maxListed {
			fmt.Fprintf(&text, "… and %d more; --ready-file lists them all\n", count-maxListed)
		}
		first += count
	}
	fmt.Fprintln(&text, "this run")
	var setup, nextStep string
	for _, d := range f.Ready.describe(&f.Ready.Robots[0]) {
		if setup += d.setup; d.setup == "" {
			writeRows(&text, d.runRows...)
		}
		if nextStep == "" && hostFlags != nil && d.advice != "" {
			nextStep = "\n" + d.advice + ", or drive with the arrow keys from another terminal:\n  isaac-sim host " +
				plaintext.ShellLine(append(d.hostArgs, hostFlags...))
		}
	}
	profile := cmp.Or(profileFile, "the default, with assumed type ids and layouts: see `isaac-sim profile`")
	writeRows(&text, row{"dashboard", f.Ready.HTTP}, row{"profile", profile}, row{"seed", fmt.Sprint(f.Ready.Seed)})
	if f.stepper != nil {
		writeRows(&text, row{"clock", "virtual"})
	}
	fmt.Fprintf(&text, "%s%s\nCtrl-C stops the run.\n", setup, nextStep)
	return plaintext.Lines(text.String())
}

// Summary says where the ports are.
func (p *Ports) Summary() string {
	var text strings.Builder
	var runRows []row
	for _, d := range p.Ready.describe(&p.Ready.Robots[0]) {
		writeRows(&text, d.robotRows...)
		runRows = append(runRows, d.runRows...)
	}
	writeRows(&text, runRows...)
	return text.String()
}

type row struct{ label, value string }

// writeRows leaves out the rows that have no value.
func writeRows(text *strings.Builder, rows ...row) {
	for _, r := range rows {
		if r.value != "" {
			fmt.Fprintf(text, "  %-10s %s\n", r.label, plaintext.Line(r.value))
		}
	}
}

func describeBody(body *bodies.Body, count int) string {
	source := body.File
	if body.BuiltIn {
		source = "the built-in " + source
	}
	if count == 1 {
		return fmt.Sprintf("%s: 1 robot from %s", body.Name, source)
	}
	return fmt.Sprintf("%s: %d robots from %s", body.Name, count, source)
}

func numbered(names []string) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = fmt.Sprintf("%d %s", i, name)
	}
	return strings.Join(items, ", ")
}
