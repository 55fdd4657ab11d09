package boards_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	ms = time.Millisecond
	s  = time.Second
)

var ack = &protocol.HelloAck{ProtoVer: 1}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// wantErr checks that replies are exactly one ERR, with a code.
func wantErr(t *testing.T, what string, replies []protocol.Message, code int) {
	t.Helper()
	if len(replies) != 1 {
		t.Errorf("%s: %d replies, want ERR %d", what, len(replies), code)
	} else if refusal, ok := replies[0].(*protocol.Err); !ok || refusal.Code != code {
		t.Errorf("%s: %+v, want ERR %d", what, replies[0], code)
	}
}

func damaged(frame protocol.Frame) protocol.Frame {
	frame[len(frame)-1] ^= 1
	return frame
}

func cbor(t *testing.T, tree protocol.Tree) []byte {
	t.Helper()
	data, err := protocol.EncodeCBOR(tree)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// events returns the names of the EVENTs that a tap has got.
func events(tap *simtest.Tap) (names []string) {
	for _, event := range simtest.Only[*protocol.Event](tap) {
		names = append(names, protocol.DefaultProfile().Events.Name(event.ID))
	}
	return names
}

func reboot(r *simtest.Rig) {
	r.Fault("{on: primary, do: reboot}")
	r.Run(s)
}

func press(r *simtest.Rig, button string) {
	r.Set(button+".pressed", 1)
	r.Run(100 * ms)
	r.Set(button+".pressed", 0)
}
