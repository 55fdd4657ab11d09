package main

import (
	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// loadBody loads a body, and prints its warnings.
func loadBody(cmd *cobra.Command, name string, profile *protocol.Profile) (*bodies.Body, error) {
	body, err := userfiles.Body(name, profile)
	if err == nil {
		warn(cmd, body.Warnings)
	}
	return body, err
}

func loadProfile(cmd *cobra.Command, path string) (*protocol.Profile, error) {
	profile, err := userfiles.Profile(path)
	if err == nil {
		warn(cmd, profile.Warnings)
	}
	return profile, err
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", plaintext.Line(warning))
	}
}
