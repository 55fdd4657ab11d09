//go:build !linux && !darwin

package ptyport

import (
	"errors"
	"runtime"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

// Hint is a line for the start-up summary, or empty if there is nothing to say.
const Hint = ""

var errUnsupported = errors.New("--pty needs Linux or macOS: on " + runtime.GOOS +
	" use --tcp, which carries the same bytes")

// Hub cannot be made on this system.
type Hub struct{}

// Port cannot be made on this system.
type Port struct{ transport.Link }

// NewHub returns an error that points to --tcp.
func NewHub() (*Hub, error) { return nil, errUnsupported }

// NewPort returns the same error as NewHub.
func (*Hub) NewPort(_, _ string) (*Port, error) { return nil, errUnsupported }

// Close has nothing to free.
func (*Hub) Close() error { return nil }

// Path is empty.
func (*Port) Path() string { return "" }
