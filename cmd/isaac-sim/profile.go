package main

import (
	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func newProfileCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "profile",
		Short: "Print the wire profile: every type id, layout and table that we assumed",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var overrides []byte
			path := profilePath(cmd)
			if path != "" {
				if overrides, err = userfiles.Read(path); err != nil {
					return err
				}
			}
			text, err := protocol.ProfileText(path, overrides)
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(text)
			return broke(err)
		},
	}
}
