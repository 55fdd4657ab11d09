package tcpport

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// ListenStepped is like Listen, for a port that loop drives on virtual time.
func ListenStepped(*stepped.Loop, string) (*Port, error) {
	return nil, errors.New("a TCP port cannot run on virtual time yet")
}
