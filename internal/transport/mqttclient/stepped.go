package mqttclient

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// CheckStepped returns an error if links to t cannot run on virtual time.
func (*Target) CheckStepped() error { return errors.New("--mqtt cannot run on virtual time yet") }

// NewStepped is like New, for a link that loop drives on virtual time.
func NewStepped(_ *stepped.Loop, target *Target, clientID string) transport.Link {
	return New(target, clientID)
}
