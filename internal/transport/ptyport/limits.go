//go:build linux || darwin

package ptyport

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

// explainFileLimit names the limit behind err, if it is a lack of descriptors.
func explainFileLimit(err error) error {
	switch {
	case errors.Is(err, unix.EMFILE):
		return fmt.Errorf("%w: this process may have %d; raise ulimit -n, or run fewer robots", unix.EMFILE, netaddr.FileLimit())
	case errors.Is(err, unix.ENFILE):
		return fmt.Errorf("%w: raise the sysctl %s, or run fewer robots", unix.ENFILE, systemFileLimit)
	}
	return err
}

// explainTerminalLimit says why a pseudo-terminal could not be made.
func explainTerminalLimit(err error) error {
	if errors.Is(err, errOutOfTerminals) {
		return fmt.Errorf("the system has no pseudo-terminals left: raise the sysctl %s, run fewer robots, or use --tcp",
			terminalLimit)
	}
	return fmt.Errorf("cannot make a pseudo-terminal: %w", err)
}
