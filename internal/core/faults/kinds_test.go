package faults_test

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func parse(t *testing.T, text string) *faults.Fault {
	t.Helper()
	scope := faults.Scope{Body: simtest.Body(t, "isaac.yaml"), Profile: protocol.DefaultProfile(), HostLinks: []bodies.Transport{bodies.USBSerial}}
	fault, err := scope.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return fault
}

// Users' seeds give the same runs only while these names stay.
func TestTheNamesOfRandomStreamsStay(t *testing.T) {
	for text, want := range map[string]string{
		"{on: usb, do: corrupt, type: PING, nth: 2, for: 1s}": "usb corrupt[PING] map[dir:both in:body] bits=1 burst=1 nth=2 rate=1",
		"{on: imu, do: spike, axis: gyro_z, by: 2rad/s}":      "imu spike[] map[axis:gyro_z] by=2 rate=0.05",
	} {
		if got := parse(t, text).Identity; got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
}

func TestAWrongHashCanDifferInOneByte(t *testing.T) {
	right := [32]byte{1, 2, 3}
	for text, at := range map[string]int{"{on: primary, do: wrong_hash, byte: 0}": 0, "{on: primary, do: wrong_hash, byte: 31}": 31} {
		state := faults.State{Boards: []faults.BoardState{{TrueHash: &right}}}
		state.Add(parse(t, text), 0)
		want := right
		want[at] = ^want[at]
		if got := *state.Boards[0].BodyHash; got != want {
			t.Errorf("%s gives %x, want %x", text, got, want)
		}
	}
}
