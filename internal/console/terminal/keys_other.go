//go:build !linux && !darwin

package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// ReadKeys reads single keys from input. It returns nil if that is not a terminal.
func ReadKeys(input *os.File) (keys io.Reader, restore func()) {
	before, err := term.MakeRaw(int(input.Fd()))
	if err != nil {
		return nil, nil
	}
	return input, func() { _ = term.Restore(int(input.Fd()), before) }
}
