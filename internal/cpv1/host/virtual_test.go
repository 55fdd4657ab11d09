package host

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/helper"
	"github.com/isaac-tools/isaac-sim/internal/run/hostproc"
)

// goroutineProcess is a virtual helper in this process, and so on virtual time.
type goroutineProcess struct {
	stop   func()
	exited chan struct{}
	status int
}

func (p *goroutineProcess) Terminate() error {
	p.stop()
	return nil
}

func (p *goroutineProcess) Kill() {
	p.stop()
	<-p.exited
}

func (p *goroutineProcess) Wait(limit time.Duration) (bool, error) {
	select {
	case <-p.exited:
	case <-time.After(limit + time.Nanosecond):
		return false, nil
	}
	if p.status != 0 {
		return true, fmt.Errorf("exit status %d", p.status)
	}
	return true, nil
}

// rig starts virtual helpers with the same settings, and notes their live exits.
type rig struct {
	environment []string
	exits       chan contract.Role
}

// newRig takes a scenario's faults, or "", and settings such as "UPSTREAM=1".
func newRig(t *testing.T, faults string, settings ...string) *rig {
	if faults != "" {
		file := filepath.Join(t.TempDir(), "faults.yaml")
		if err := os.WriteFile(file, []byte("faults: ["+faults+"]"), 0o600); err != nil {
			t.Fatal(err)
		}
		settings = append(settings, "SCENARIO="+file)
	}
	r := &rig{exits: make(chan contract.Role, 100)}
	for _, setting := range settings {
		r.environment = append(r.environment, "ISAAC_SIM_CPV1_"+setting)
	}
	return r
}

func (r *rig) program(h contract.Helper) Program {
	return Program{Start: func(args []string) (*Child, error) {
		theirIn, ourIn := io.Pipe()
		ourOut, theirOut := io.Pipe()
		ctx, stop := context.WithCancel(context.Background())
		process, stderr := &goroutineProcess{stop: stop, exited: make(chan struct{})}, new(hostproc.Output)
		go func() {
			process.status = helper.Run(ctx, h, helper.Process{Args: args, Environment: r.environment, Stdin: theirIn, Stdout: theirOut, Stderr: stderr})
			if args[0] != "--self-test" {
				r.exits <- h.Role
			}
			theirIn.Close()
			theirOut.Close()
			close(process.exited)
		}()
		return &Child{ourIn, ourOut, process, func() string { return strings.Join(stderr.Tail(1), "") }}, nil
	}}
}
