package main

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/internal/testrun/suites"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// addCompletion has the shell offer the values of flags, on each command that has them.
func addCompletion(root *cobra.Command) {
	values := map[string]cobra.CompletionFunc{
		"body": fileOrBuiltIn(bodies.BuiltInNames), "world": fileOrBuiltIn(worlds.BuiltInNames), "scenario": fileOrBuiltIn(scenarios.BuiltInNames),
		"firmware": choices(bodies.Firmwares), "format": choices(decode.Formats), "platform": choices(contract.Platforms),
		"clock": choices(scenario.Clocks), "speed": choices([]string{"max"}), "host-date": choices([]string{"now"}),
		"suite": choices(suites.Names), "as": choices(replaySides), "allow": choices(slices.Sorted(maps.Keys(scenario.Allowances))),
	}
	completeFlags(root, values)
	test, _, _ := root.Find([]string{"test"})
	test.ValidArgsFunction = values["scenario"]

	// For an unknown shell cobra would print its help, which the user's shell would then try to run.
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args, completion.RunE = nil, func(*cobra.Command, []string) error {
		return errors.New("name a shell: bash, zsh, fish or powershell")
	}
}

// completeFlags goes through a command and all below it.
func completeFlags(cmd *cobra.Command, values map[string]cobra.CompletionFunc) {
	for flag, complete := range values {
		if cmd.Flags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // the flag exists, and has none yet
		}
	}
	for _, below := range cmd.Commands() {
		completeFlags(below, values)
	}
}

func choices[S ~string](names []S) cobra.CompletionFunc {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return cobra.FixedCompletions(texts, cobra.ShellCompDirectiveNoFileComp)
}

// fileOrBuiltIn offers built-ins only where no file fits, since the shell
// offers files only where we offer nothing.
func fileOrBuiltIn(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if files, _ := filepath.Glob(typed + "*"); len(files) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return slices.DeleteFunc(names(), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
	}
}
