// Package host is the host's side of CPV1: it captures from and plays through
// any helper, real or virtual, and grades one against the contract.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/run/hostproc"
)

// Program is a helper that can be started.
type Program struct {
	Start func(args []string) (*Child, error)
	// Args are the user's choices among the helper's own arguments.
	Args []string
}

// Child is a running helper.
type Child struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser
	Process
	// LastStderr returns the last line of its stderr.
	LastStderr func() string
}

// Process is what a host can do to a helper, as hostproc.Process does it.
type Process interface {
	Terminate() error
	Wait(limit time.Duration) (exited bool, err error)
	Kill()
}

// Command returns the program that words run. The helper's own arguments may end them.
func Command(words []string) (Program, error) {
	split := slices.IndexFunc(words, contract.IsFlag)
	if split < 0 {
		split = len(words)
	}
	if split == 0 {
		return Program{}, errors.New("name the helper's program")
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return Program{}, fmt.Errorf("cannot start %s: %w", words[0], errors.Unwrap(err))
	}
	return Program{Args: words[split:], Start: func(args []string) (*Child, error) {
		return startProcess(slices.Concat(words[:split], args))
	}}, nil
}

func startProcess(words []string) (*Child, error) {
	theirIn, ourIn, inErr := os.Pipe()
	ourOut, theirOut, outErr := os.Pipe()
	defer theirIn.Close()
	defer theirOut.Close()
	var process *hostproc.Process
	stderr := new(hostproc.Output)
	err := cmp.Or(inErr, outErr)
	if err == nil {
		process, err = hostproc.StartPiped(words, theirIn, theirOut, stderr)
	}
	if err != nil {
		ourIn.Close()
		ourOut.Close()
		return nil, err
	}
	return &Child{ourIn, ourOut, process, func() string {
		process.Drain()
		return strings.Join(stderr.Tail(1), "")
	}}, nil
}
