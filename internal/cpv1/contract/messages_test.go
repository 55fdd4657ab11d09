package contract

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// asReceived returns a healthy helper's payload as a host decodes it.
func asReceived(t *testing.T, fields Fields) (message cpv1.Message) {
	t.Helper()
	if err := json.Unmarshal(transporttest.Must(json.Marshal(fields.Message()))(t), &message); err != nil {
		t.Fatal(err)
	}
	return message
}

func liveRequest() Request {
	r := NewRequest(3)
	r.RootPIDs, r.Route, r.Mode, r.Format = []int{7}, "codex", Converted, CaptureFormat
	return r
}

func TestAHostAcceptsAndIdentifiesEachHealthyHelper(t *testing.T) {
	probe := NewRequest(3)
	probe.Probe = true
	for _, helper := range Helpers {
		for _, request := range []Request{probe, liveRequest()} {
			ready := asReceived(t, helper.Ready(request))
			if err := helper.Ready(request).Check(ready); err != nil {
				t.Errorf("%v, probe %v: %v", helper, request.Probe, err)
			}
			if got, ok := Identify(ready); !ok || got != helper {
				t.Errorf("%v, probe %v, is taken for %v", helper, request.Probe, got)
			}
		}
		for _, state := range helper.States() {
			if err := helper.Status(state).Check(asReceived(t, helper.Status(state))); err != nil {
				t.Errorf("%v, %s: %v", helper, state, err)
			}
		}
	}
}

func TestCheckNamesEveryFieldThatAHostRefuses(t *testing.T) {
	fields := LinuxCapture.Ready(liveRequest())
	ready := asReceived(t, fields)
	ready["type"], ready["sampleRate"], ready["source"] = "ready", 44100.0, "any text will do"
	delete(ready, "armed")
	const want = "invalid ready: sampleRate is 44100, and must be 48000; armed is missing, and must be true"
	if err := fields.Check(ready); err == nil || err.Error() != want {
		t.Errorf("the error is %v, want %s", err, want)
	}
}

func TestAStatusNeedsAKnownStateAndItsProof(t *testing.T) {
	armed := asReceived(t, DarwinCapture.Status(Armed))
	for state, want := range map[string]string{Engaged: "captureVerified is false", Running: `must be one of ["armed","engaged"]`} {
		armed["state"] = state
		if err := DarwinCapture.Status(state).Check(armed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %s", state, err, want)
		}
	}
}
