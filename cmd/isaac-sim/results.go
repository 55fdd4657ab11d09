package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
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
	junitResult = resultFlag{"--junit", report.JUnitFile, report.NoVerdictJUnit}
	runResult   = resultFlag{"--report", loadreport.File, loadreport.NoVerdict}

	// resultFlags lists them by command.
	resultFlags = map[string][]resultFlag{
		"isaac-sim":        {runResult, junitResult},
		"isaac-sim run":    {runResult},
		"isaac-sim test":   {junitResult, {"--report", report.JSONFile, report.NoVerdictJSON}},
		"isaac-sim report": {{"--report", loadreport.MergedFile, loadreport.NoVerdict}},
	}
)

const unfinished = "the run has not finished: it is still going, or it was killed"

// withdrawResults replaces earlier result files, so that nobody takes them for this
// command's, and returns what to tell the user about that. It reads the arguments itself,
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

// reserveStdout sends a command's text to stderr if one of its outputs is "-".
func reserveStdout(cmd *cobra.Command, paths ...string) {
	if slices.Contains(paths, outputs.Stdout) {
		cmd.SetOut(cmd.ErrOrStderr())
	}
}
