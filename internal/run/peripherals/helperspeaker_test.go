package peripherals

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/helper"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/host"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// inProcess is a helper on virtual time. Its status is not reported.
type inProcess struct {
	stop   func()
	exited chan struct{}
}

func (p inProcess) Terminate() error {
	p.stop()
	return nil
}

func (p inProcess) Kill() {
	p.stop()
	<-p.exited
}

func (p inProcess) Wait(limit time.Duration) (bool, error) {
	select {
	case <-p.exited:
		return true, nil
	case <-time.After(limit):
		return false, nil
	}
}

// speak plays a steady level through a faulty helper, in real time. It returns
// the helper's WAV file, and where the speaker's result will come.
func speak(t *testing.T, which contract.Helper, fault string, length time.Duration) (string, <-chan error) {
	played, scenario := filepath.Join(t.TempDir(), "played.wav"), filepath.Join(t.TempDir(), "faults.yaml")
	if err := os.WriteFile(scenario, []byte("faults: [{on: output, "+fault+"}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	environment := []string{"ISAAC_SIM_CPV1_OUTPUT=" + played, "ISAAC_SIM_CPV1_SCENARIO=" + scenario}
	speaker := newHelperSpeaker(host.Program{Args: []string{"--sample-rate", "16000", "--channels", "1"}, Start: func(args []string) (*host.Child, error) {
		theirIn, ourIn := io.Pipe()
		ourOut, theirOut := io.Pipe()
		ctx, stop := context.WithCancel(context.Background())
		process := inProcess{stop, make(chan struct{})}
		go func() {
			defer close(process.exited)
			helper.Run(ctx, which, helper.Process{Args: args, Environment: environment, Stdin: theirIn, Stdout: theirOut, Stderr: io.Discard})
			theirIn.Close()
			theirOut.Close()
		}()
		return &host.Child{Stdin: ourIn, Stdout: ourOut, Process: process, LastStderr: func() string { return "" }}, nil
	}})
	result := make(chan error, 1)
	go func() {
		defer close(result)
		result <- speaker.run(t.Context(), t.Logf)
	}()
	t.Cleanup(func() {
		for range result {
		}
	})
	const step = 20 * time.Millisecond
	for range length / step {
		speaker.play(slices.Repeat([]int16{1000}, protocol.SampleRate/50))
		time.Sleep(step)
	}
	return played, result
}

func TestTheEndOfAClipIsPlayedAfterAnUnderrun(t *testing.T) {
	for _, which := range []contract.Helper{contract.DarwinOutput, contract.LinuxOutput} {
		synctest.Test(t, func(t *testing.T) {
			played, _ := speak(t, which, "at: 810ms, do: underrun", time.Second)
			time.Sleep(5 * time.Second)
			got, err := userfiles.Sound(played)
			if got = slices.DeleteFunc(got, func(sample int16) bool { return sample == 0 }); len(got) != protocol.SampleRate {
				t.Errorf("%v played %d samples of %d, %v", which, len(got), protocol.SampleRate, err)
			}
		})
	}
}

func TestAnOutputThatNeverReadsAgainIsAFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, result := speak(t, contract.DarwinOutput, "do: stall", 90*time.Second)
		select {
		case err := <-result:
			if !errors.Is(err, errBehind) {
				t.Errorf("got %v", err)
			}
		default:
			t.Error("the speaker is still waiting")
		}
	})
}
