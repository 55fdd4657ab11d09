package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/fileschema"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema " + strings.Join(fileschema.Kinds, "|"),
		Short:     "Print the JSON Schema of a kind of file, for editors",
		Example:   "  isaac-sim schema scenario > scenario.schema.json",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: fileschema.Kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name a kind of file; use one of %s", suggest.Join(fileschema.Kinds))
			}
			kind, err := oneOf("schema", args[0], fileschema.Kinds)
			if err != nil {
				return err
			}
			text, err := fileschema.Text(kind)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return broke(err)
		},
	}
}
