package device

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func FuzzAFrameThatDoesNotFitIsDiagnosed(f *testing.F) {
	profile, body := protocol.DefaultProfile(), transporttest.Must(bodies.Load(nil, "isaac", bodies.Options{}))(f)
	for _, t := range []protocol.Type{protocol.TypeHello, protocol.TypeSense, protocol.TypeEnc, protocol.TypeErr, protocol.TypePong, protocol.TypeCmdStop} {
		id, _ := profile.ID(t)
		f.Add(id, []byte{1, 0, 0, 0})
	}
	f.Fuzz(func(t *testing.T, id byte, payload []byte) {
		w := newMonitor(profile, body)
		w.sent(0, frameOf(protocol.TypePing, 1, 0, 0, 0))
		frame := protocol.AppendFrame(nil, id, 0, payload[:min(len(payload), protocol.MaxPayload)])
		w.heard(frame)
		m, _ := profile.NewParser().Accept(frame, protocol.ToHost)
		lines := strings.Join(w.mismatches(), "\n")
		if m == nil && !w.profileMismatch || w.profileMismatch && (!strings.Contains(lines, ": see ") || w.whyUnusable() == "") {
			t.Errorf("the diagnosis is %q, and the verdict %q", lines, w.whyUnusable())
		}
	})
}
