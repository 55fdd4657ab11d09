//go:build !linux

package ptyport

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// NewSteppedHub fails on this system.
func NewSteppedHub(*stepped.Loop) (*Hub, error) {
	return nil, errors.New("a pseudo-terminal runs on virtual time only on Linux")
}
