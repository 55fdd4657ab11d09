//go:build !linux && !darwin

package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// ReadKeys returns nil if input is no terminal.
func ReadKeys(input *os.File) (keys io.Reader, restore func()) {
	before, err := term.MakeRaw(int(input.Fd()))
	if err != nil {
		return nil, nil
	}
	return input, func() { _ = term.Restore(int(input.Fd()), before) }
}
