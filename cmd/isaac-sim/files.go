package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/plaintext"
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

// checkWritable fails now, and not after a long run, if a result cannot be
// written to one of paths. Those that are "" are passed over.
func checkWritable(paths ...string) error {
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		_, absent := os.Lstat(path)
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // opening says what is wrong
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
		if err != nil {
			return userfiles.Explain(path, err)
		}
		file.Close()
		if absent != nil {
			_ = os.Remove(path)
		}
	}
	return nil
}

func writeResult(path string, data []byte) error {
	err := os.WriteFile(path, data, 0o644)
	// Half a result is worse than none. A file that could not be opened is still the earlier one.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "write" {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			_ = os.Remove(path)
		}
	}
	return userfiles.Explain(path, err)
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
