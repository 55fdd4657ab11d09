package ptyport

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// NewSteppedHub is like NewHub, for ports that loop drives on virtual time.
func NewSteppedHub(*stepped.Loop) (*Hub, error) {
	return nil, errors.New("a pseudo-terminal cannot run on virtual time here")
}
