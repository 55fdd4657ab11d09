package broker

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// StartStepped is like Start, for a broker that loop drives on virtual time.
func StartStepped(*stepped.Loop, string) (*Broker, error) {
	return nil, errors.New("the broker cannot run on virtual time yet")
}
