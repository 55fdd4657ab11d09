package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/recording/recorder"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
)

// resultFlag is a flag that names a file for a command's verdict.
type resultFlag struct {
	name string
	kind *outputs.Kind
	// noVerdict writes a result that does not pass, and says why.
	noVerdict func(why string) ([]byte, error)
}

var (
	junitResult  = resultFlag{"--junit", report.JUnitFile, report.NoVerdictJUnit}
	testResult   = resultFlag{"--report", report.JSONFile, report.NoVerdictJSON}
	runResult    = resultFlag{"--report", loadreport.File, loadreport.NoVerdict}
	mergedResult = resultFlag{"--report", loadreport.MergedFile, loadreport.NoVerdict}

	resultFlags = map[string][]resultFlag{
		"isaac-sim": {runResult, junitResult}, "isaac-sim run": {runResult},
		"isaac-sim test": {junitResult, testResult}, "isaac-sim report": {mergedResult},
	}
)

const unfinished = "the run has not finished: it is still going, or it was killed"

// withdrawResults keeps earlier results from passing for those of this command,
// and returns what to tell the user of them. It reads the arguments itself,
// since a command stops at the first bad one.
func withdrawResults(cmd *cobra.Command, args []string, why string) (remarks []string) {
	flags, paths := resultFlags[cmd.CommandPath()], map[string]string{}
	if meant, ok := suggest.Closest(cmd.Flags().Arg(0), commandNames(cmd)); ok && cmd.Flags().NArg() > 0 { // a mistyped command
		flags = resultFlags[cmd.CommandPath()+" "+meant]
	}
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if name, value, joined := strings.Cut(args[i], "="); joined {
			paths[name] = value
		} else if i+1 < len(args) {
			paths[name] = args[i+1]
		}
	}
	// A result that is also an input is withdrawn too: it is moved, and not lost.
	outputs.ForgetInputs()
	for _, flag := range flags {
		notice, err := flag.noVerdict(outputs.NoticeMark + why)
		if err != nil {
			continue
		}
		if kept, err := outputs.Withdraw(paths[flag.name], flag.kind, notice); err != nil {
			remarks = append(remarks, err.Error())
		} else if kept != "" {
			remarks = append(remarks, "the earlier result is now in "+kept)
		}
	}
	return remarks
}

// testOutputs is what a test has claimed. Those not asked for are nil.
type testOutputs struct {
	recordings    *outputs.Folder
	junit, report *outputs.File
}

func (o *testOutputs) claim(t *testCommand) (err error) {
	if o.recordings, err = outputs.ShareFolder(t.batch.RecordFolder, recorder.File); err != nil {
		return err
	}
	if o.junit, err = outputs.Claim(t.junit, junitResult.kind); err != nil {
		return err
	}
	o.report, err = outputs.Claim(t.report, testResult.kind)
	return err
}

func (o *testOutputs) save(outcomes []report.Outcome) error {
	return errors.Join(saveOutcomes(o.junit, report.JUnit, outcomes), saveOutcomes(o.report, report.JSON, outcomes))
}

func (o *testOutputs) close() {
	o.junit.Close()
	o.report.Close()
	o.recordings.Close()
}

// saveOutcomes does nothing if file is nil.
func saveOutcomes(file *outputs.File, format func([]report.Outcome) ([]byte, error), outcomes []report.Outcome) error {
	if file == nil {
		return nil
	}
	data, err := format(outcomes)
	if err != nil {
		return err
	}
	return file.Save(data)
}

// yieldStdout sends a command's text to stderr if one of its outputs is "-".
func yieldStdout(cmd *cobra.Command, paths ...string) {
	if slices.Contains(paths, outputs.Stdout) {
		cmd.SetOut(cmd.ErrOrStderr())
	}
}
