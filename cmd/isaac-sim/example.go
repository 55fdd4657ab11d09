package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/rules"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// builtIns is one kind of built-in file.
type builtIns struct {
	heading string
	names   []string
	text    func(name string) ([]byte, bool)
}

func newExampleCommand() *cobra.Command {
	kinds := []builtIns{
		{"Bodies", bodies.BuiltInNames(), bodies.BuiltIn}, {"Worlds", worlds.BuiltInNames(), worlds.BuiltIn},
		{"Skills", rules.BuiltInNames(), rules.BuiltIn}, {"Scenarios", scenarios.BuiltInNames(), scenarios.BuiltIn},
	}
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.names...)
	}
	return &cobra.Command{
		Use:       "example [NAME]",
		Short:     "List the built-in files, or print one",
		Example:   "  isaac-sim example rover.yaml > my-robot.yaml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return broke(listExamples(cmd, kinds))
			}
			for _, kind := range kinds {
				if text, ok := kind.text(args[0]); ok {
					_, err := cmd.OutOrStdout().Write(text)
					return broke(err)
				}
			}
			file := args[0]
			if path.Ext(file) == "" {
				file += ".yaml"
			}
			return fmt.Errorf("there is no built-in %q; %s", args[0], suggest.Fix(file, names))
		},
	}
}

func listExamples(cmd *cobra.Command, kinds []builtIns) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, kind := range kinds {
		fmt.Fprintf(table, "%s:\n", kind.heading)
		for _, name := range kind.names {
			text, _ := kind.text(name)
			fmt.Fprintf(table, "  %s\t%s\n", name, firstSentence(text))
		}
	}
	return table.Flush()
}

// firstSentence returns the start of the comment that opens a file, or a
// bundle's description.
func firstSentence(text []byte) string {
	var bundle struct{ Description string }
	if json.Unmarshal(text, &bundle) == nil {
		return bundle.Description
	}
	var words []string
	for line := range bytes.Lines(text) {
		comment, ok := bytes.CutPrefix(line, []byte("# "))
		if !ok {
			break
		}
		words = append(words, strings.Fields(string(comment))...)
	}
	sentence, _, _ := strings.Cut(strings.Join(words, " ")+" ", ". ")
	return sentence
}
