// Package suites holds the conformance suites: scenarios that grade a host, or
// a board, on the duties that the protocol text gives it.
package suites

import (
	"embed"
	"io/fs"
)

//go:embed board host
var files embed.FS

// The suites, by what they grade.
const (
	Host  = "host"
	Board = "board"
)

// DefaultBody is what a real board is taken to be.
const DefaultBody = "isaac.yaml"

// Names lists the suites.
var Names = []string{Host, Board}

// Checks lists a suite's files, in order.
func Checks(suite string) []string {
	names, _ := fs.Glob(files, suite+"/*.yaml") // only a bad pattern fails
	return names
}

// Text returns one of Checks.
func Text(check string) []byte {
	text, _ := files.ReadFile(check)
	return text
}

// IsGate reports whether a check is of the handshake that later ones start with.
func IsGate(check string) bool {
	return check == "host/01-hello.yaml" || check == "host/03-hello-55.yaml"
}
