package helper

import (
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

func FuzzAcceptedFaultsCanHappenInOrder(f *testing.F) {
	f.Add("name: a\nfaults: [{at: 1s, on: capture, do: session_end, for: 2s}, {on: output, do: slow_ready, for: 1s}]")
	f.Add("faults: [{on: capture, do: failed_restoration}, {on: route, do: crash, at: 300ms}]")
	f.Add("faults: {on: output, do: overflow, at: -1s}")
	f.Fuzz(func(t *testing.T, text string) {
		recognised := IsScenario([]byte(text))
		faults, err := LoadFaults("f.yaml", []byte(text))
		if err != nil {
			return
		}
		if recognised != (len(faults) > 0) {
			t.Errorf("%d faults, and IsScenario is %v", len(faults), recognised)
		}
		for i, fault := range faults {
			possible := slices.ContainsFunc(kinds[fault.Do].on, func(h contract.Helper) bool { return h.Role == fault.On })
			if !possible || fault.At < 0 || fault.At+fault.For < fault.At || i > 0 && fault.At < faults[i-1].At {
				t.Errorf("fault %d of %+v", i, faults)
			}
		}
	})
}

func FuzzAcceptedSettingsAreInRange(f *testing.F) {
	f.Add("POLICY_VERSION=2 UPSTREAM=1 LOOP=no TONE_HZ=1e3 LEVEL=0.5 DEVICE_RATE=8000 ENGAGE_AFTER=1s FIRST_SEQUENCE=0xFF")
	f.Add("LEVEL=NaN TONE=1")
	f.Fuzz(func(t *testing.T, line string) {
		var environment []string
		for entry := range strings.FieldsSeq(line) {
			if !strings.HasPrefix(entry, "SCENARIO=") { // which opens a file
				environment = append(environment, settingPrefix+entry)
			}
		}
		s, err := readSettings(environment)
		inRange := (s.Policy == 2 || s.Policy == 3) && s.Level >= 0 && s.Level <= 1 && s.ToneHz >= 1 && s.EngageAfter >= 0 &&
			cpv1.Format{Rate: s.DeviceRate, Channels: 1}.Check() == nil
		if err == nil && !inRange {
			t.Errorf("%q gave %+v", line, s)
		}
	})
}
