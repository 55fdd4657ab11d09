package main

import (
	"runtime/debug"
	"strings"
)

// version is set by scripts/release.
var version string

// buildVersion is the release's number, or else what the Go tool recorded of the source.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}
