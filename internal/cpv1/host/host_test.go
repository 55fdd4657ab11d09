package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const darwin, linux, win32 = contract.Darwin, contract.Linux, contract.Win32

func (r *rig) capture(platform contract.Platform, length time.Duration) (heard time.Duration, states []string, err error) {
	var route *Program
	if platform == win32 {
		route = new(r.program(contract.Win32Route))
	}
	ctx, cancel := context.WithTimeout(context.Background(), length)
	defer cancel()
	err = Capture(ctx, r.program(contract.Helper{Platform: platform, Role: contract.Capture}), route, Listener{
		State: func(_ contract.Helper, state string) { states = append(states, state) },
		Audio: func(audio cpv1.Audio) { heard += audio.Duration() },
	})
	return heard, states, err
}

func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestAudioComesOnlyOnceEngagedAndAcrossTheWrap(t *testing.T) {
	for _, platform := range contract.Platforms {
		bubble(t, string(platform), func(t *testing.T) {
			rig := newRig(t, "", "ENGAGE_AFTER=1s", "FIRST_SEQUENCE=4294967150", "DEVICE_RATE=22050", "POLICY_VERSION=2")
			heard, states, err := rig.capture(platform, 3*time.Second)
			if err != nil || (heard-2*time.Second).Abs() > 21*time.Millisecond || !slices.Equal(states, []string{"engaged"}) {
				t.Errorf("%v of audio, states %v, %v", heard, states, err)
			}
		})
	}
}

func TestARouteMayArmAndEngageAgain(t *testing.T) {
	for fault, platform := range map[string]contract.Platform{
		"{at: 1s, on: capture, do: process_set_change}":      darwin,
		"{at: 1s, on: capture, do: session_end, for: 100ms}": darwin,
		"{at: 1s, on: route, do: session_end, for: 100ms}":   win32,
	} {
		for _, upstream := range []string{"UPSTREAM=0", "UPSTREAM=1"} {
			bubble(t, fault, func(t *testing.T) {
				heard, states, err := newRig(t, fault, upstream).capture(platform, 2*time.Second)
				if err != nil || (heard-1800*time.Millisecond).Abs() > 31*time.Millisecond || !slices.Equal(states, []string{"engaged", "armed", "engaged"}) {
					t.Errorf("%v of audio, states %v, %v", heard, states, err)
				}
			})
		}
	}
}

func TestTheRouteIsReleasedLast(t *testing.T) {
	for _, faults := range []string{"", "{at: 500ms, on: capture, do: sequence_gap}"} {
		bubble(t, faults, func(t *testing.T) {
			rig := newRig(t, faults)
			_, _, err := rig.capture(win32, time.Second)
			if first, second := <-rig.exits, <-rig.exits; first != contract.Capture || second != contract.Route || (err == nil) != (faults == "") {
				t.Errorf("%s exited, then %s; %v", first, second, err)
			}
		})
	}
}

func TestEachCaptureFaultGivesItsError(t *testing.T) {
	all, taps := contract.Platforms, []contract.Platform{darwin, linux}
	only := func(platform contract.Platform) []contract.Platform { return []contract.Platform{platform} }
	for _, c := range []struct {
		fault, want string
		on, heldOn  []contract.Platform
	}{
		{"capture, at: 1s, do: sequence_gap", "sequence gap", all, nil},
		{"capture, do: sequence_gap", "sequence gap", all, nil},
		{"capture, at: 1s, do: format_change", "format change", all, nil},
		{"capture, at: 1s, do: overflow", "queue overflowed", all, taps},
		{"capture, at: 1s, do: truncated_frame", "truncated frame", all, taps},
		{"capture, at: 1s, do: oversized_frame", "oversized payload", all, taps},
		{"capture, at: 1s, do: bad_magic", "bad magic", all, taps},
		{"capture, at: 1s, do: bad_version", "unknown version", all, taps},
		{"capture, at: 1s, do: bad_json", "invalid JSON", all, taps},
		{"capture, at: 1s, do: type_mismatch", "JSON type mismatch", all, taps},
		{"capture, at: 1s, do: crash", "exited (exit status 1)", all, taps},
		{"capture, do: no_ready", "no Ready within", all, nil},
		{"capture, do: slow_ready, for: 31s", "no Ready within", all, nil},
		{"capture, do: early_audio", "before the route was engaged", taps, taps},
		{"capture, do: missing_proof", "Verified is missing", taps, taps},
		{"capture, do: failed_restoration", "route_disengage_failed", taps, taps},
		{"capture, at: 1s, do: failed_restoration", "route_disengage_failed", taps, taps},
		{"capture, at: 1s, do: source_exit", "source_process_exited", only(darwin), nil},
		{"capture, at: 1s, do: route_lost", "route_liveness_failed", only(linux), taps},
		{"route, do: missing_proof", "routeVerified is missing", only(win32), all},
		{"route, do: missing_cable", "windows_vb_cable_required", only(win32), nil},
		{"route, do: ambiguous_cable", "windows_vb_cable_ambiguous", only(win32), nil},
		{"route, at: 1s, do: route_lost", "windows_target_route_lost", only(win32), nil},
		{"route, at: 1s, do: crash", "exited (exit status 1)", only(win32), all},
	} {
		for _, platform := range c.on {
			bubble(t, fmt.Sprint(platform, " ", c.fault), func(t *testing.T) {
				_, _, err := newRig(t, "{on: "+c.fault+"}").capture(platform, 35*time.Second)
				if !strings.Contains(fmt.Sprint(err), c.want) || errors.Is(err, errMayBeSuppressed) != slices.Contains(c.heldOn, platform) {
					t.Errorf("got %v, want %q, held on %v", err, c.want, c.heldOn)
				}
			})
		}
	}
}

func TestEachOutputFaultGivesItsResult(t *testing.T) {
	for _, c := range []struct {
		helper      contract.Helper
		fault, want string
	}{
		{contract.DarwinOutput, "at: 1s, do: underrun", "running rebuffering running <nil>"},
		{contract.LinuxOutput, "at: 1s, do: underrun", "running rebuffering running <nil>"},
		{contract.Win32Output, "at: 1s, do: underrun", "running output_underrun"},
		{contract.Win32Output, "do: cable_as_output", "output_device_is_suppression_sink"},
		{contract.DarwinOutput, "do: aggregate_device", "an aggregate device"},
		{contract.DarwinOutput, "do: unverified_device", "are unverified"},
		{contract.LinuxOutput, "do: stall", "output_failed: the queue stayed full"},
		{contract.DarwinOutput, "at: 4s, do: stall", "output_drain_timeout"},
		{contract.LinuxOutput, "at: 1s, do: crash", "exit status 1"},
		{contract.LinuxOutput, "do: slow_ready, for: 4s", "running <nil>"},
		{contract.LinuxOutput, "do: slow_ready, for: 6s", "no Ready within 5s"},
	} {
		bubble(t, fmt.Sprint(c.helper, " ", c.fault), func(t *testing.T) {
			program := newRig(t, "{on: output, "+c.fault+"}").program(c.helper)
			if c.helper == contract.Win32Output {
				program.Args = []string{"--mode", "converted"}
			}
			var story string
			output, err := OpenOutput(t.Context(), program, func(status cpv1.Message) { story += status.Text("state") + " " })
			if err == nil {
				_ = output.Write(make([]float32, 5*48000)) // Close has the cause
				err = output.Close()
				story = output.Caution() + story
			}
			story += fmt.Sprint(err)
			if !strings.Contains(story, c.want) {
				t.Errorf("got %q, want %q", story, c.want)
			}
		})
	}
}

func failedGrades(t *testing.T, program Program) (failed []string) {
	Check(t.Context(), program, CheckOptions{Policy: 3, Listen: time.Second, Report: func(grade Grade) {
		if grade.Status != scenario.Passed {
			failed = append(failed, grade.Name)
		}
	}})
	return failed
}

func TestCheckPassesSoundHelpersAndNoOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, h := range contract.Helpers {
			if failed := failedGrades(t, newRig(t, "").program(h)); failed != nil {
				t.Errorf("%v: %q", h, failed)
			}
		}
		for want, program := range map[string]Program{
			"rejects a sequence gap":                newRig(t, "", "UPSTREAM=1").program(contract.DarwinOutput),
			"self-test":                             newRig(t, "", "POLICY_VERSION=2").program(contract.LinuxCapture),
			"frames and states follow the protocol": newRig(t, "{on: route, do: missing_proof}").program(contract.Win32Route),
			"stops when asked, with status 0":       newRig(t, "{on: capture, do: failed_restoration}").program(contract.DarwinCapture),
		} {
			if failed := failedGrades(t, program); !slices.Equal(failed, []string{want}) {
				t.Errorf("failed %q, want %q", failed, want)
			}
		}
	})
}

// failsAtExit is a process whose status is never 0.
type failsAtExit struct{ Process }

func (p failsAtExit) Wait(limit time.Duration) (bool, error) {
	exited, _ := p.Process.Wait(limit)
	return exited, errors.New("exit status 3")
}

func TestARouteThatFailsToStopMayHoldSuppression(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := newRig(t, "")
		route := Program{Start: func(args []string) (*Child, error) {
			child, err := rig.program(contract.Win32Route).Start(args)
			if args[0] != "--self-test" {
				child.Process = failsAtExit{child.Process}
			}
			return child, err
		}}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		err := Capture(ctx, rig.program(contract.Win32Capture), &route, Listener{func(contract.Helper, string) {}, func(cpv1.Audio) {}})
		if !errors.Is(err, errMayBeSuppressed) {
			t.Errorf("got %v", err)
		}
	})
}
