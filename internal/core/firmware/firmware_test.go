package firmware

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
)

func TestOnlyAPrimaryWithTheRightFirmwarePairsOrIsProvisioned(t *testing.T) {
	for program, want := range map[bodies.Firmware]struct{ identity, network bool }{
		bodies.Isaac:          {true, true},
		bodies.ESP32Scaffold:  {false, true},
		bodies.PythonScaffold: {false, false},
	} {
		board := bodies.Board{Firmware: program, Roles: bodies.BoardRoles, Transports: bodies.Transports}
		body := &bodies.Body{Boards: []bodies.Board{board, board}}
		if got := Of(body, 0); got.Identity != want.identity || got.Network != want.network {
			t.Errorf("%s as the primary: %+v", program, got)
		}
		if got := Of(body, 1); got.Identity || got.Network {
			t.Errorf("%s as a secondary: %+v", program, got)
		}
	}
}
