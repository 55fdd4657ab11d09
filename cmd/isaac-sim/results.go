package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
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
		"isaac-sim": {runResult}, "isaac-sim run": {runResult},
		"isaac-sim test": {junitResult, testResult}, "isaac-sim report": {mergedResult},
	}
)

// begin withdraws an earlier result as a run begins, since a run that is killed
// has no chance to. file may be nil.
func (r resultFlag) begin(file *outputs.File) error {
	notice, err := r.noVerdict("the run has not finished: it is still going, or it was killed")
	if err != nil {
		return broke(err)
	}
	return broke(file.Withdraw(notice))
}

// withdrawResults keeps earlier results from passing for those of a command that
// was refused or broke. It reads the arguments itself, since the command stops
// at the first bad one.
func withdrawResults(cmd *cobra.Command, args []string, cause error) {
	flags, paths := resultFlags[cmd.CommandPath()], map[string]string{}
	if dash := slices.Index(args, "--"); dash >= 0 {
		outputs.Protect(args[dash:]...)
		args = args[:dash]
	}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch {
		case !slices.ContainsFunc(flags, func(flag resultFlag) bool { return flag.name == name }):
			outputs.Protect(args[i], value) // it may have been meant as an input
		case joined:
			paths[name] = value
		case i+1 < len(args):
			i++
			paths[name] = args[i]
		}
	}
	why := "the run broke: "
	if _, hasStatus := errors.AsType[exitError](cause); !hasStatus {
		why = "the command was refused: "
	}
	for _, flag := range flags {
		notice, err := flag.noVerdict(why + plaintext.Redact(cause.Error()))
		if err != nil {
			continue
		}
		if kept := outputs.Withdraw(paths[flag.name], flag.kind, notice); kept != "" {
			cmd.PrintErrln("the earlier result is now in", plaintext.Line(kept))
		}
	}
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
	if o.report, err = outputs.Claim(t.report, testResult.kind); err != nil {
		return err
	}
	return cmp.Or(junitResult.begin(o.junit), testResult.begin(o.report))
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
