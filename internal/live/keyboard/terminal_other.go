//go:build !linux && !darwin

package keyboard

import (
	"os"

	"golang.org/x/term"
)

// readByKey returns nil if input is no terminal.
func readByKey(input *os.File) (restore func()) {
	before, err := term.MakeRaw(int(input.Fd()))
	if err != nil {
		return nil
	}
	return func() { _ = term.Restore(int(input.Fd()), before) }
}
