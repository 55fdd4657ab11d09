//go:build unix

package e2e

import (
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// measureTone takes medians over the cycles, which a gap on a busy machine does not move.
func measureTone(samples []int16) (hertz, level float64) {
	var periods, peaks []float64
	var lastRise, peak float64
	for i := 1; i < len(samples); i++ {
		before, after := float64(samples[i-1]), float64(samples[i])
		peak = max(peak, after)
		if before < 0 && after >= 0 {
			rise := float64(i) - after/(after-before)
			periods, peaks, lastRise, peak = append(periods, rise-lastRise), append(peaks, peak), rise, 0
		}
	}
	if len(periods) == 0 {
		return 0, 0
	}
	slices.Sort(periods)
	slices.Sort(peaks)
	return protocol.SampleRate / periods[len(periods)/2], peaks[len(peaks)/2] / (1 << 15)
}

func TestAToneGoesRoundThroughCPV1Helpers(t *testing.T) {
	t.Parallel()
	for _, platform := range []string{"darwin", "linux", "win32"} {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			heard, played := filepath.Join(t.TempDir(), "heard.wav"), filepath.Join(t.TempDir(), "played.wav")
			args := []string{
				"--body", "isaac", "--tcp", ":0", "--max-lag", "1m",
				"--scenario", fileWith(t, "talk.yaml", "steps: [{press: {button: talk, for: 1s}}]"),
				"--mic", "cpv1:isaac-sim cpv1 capture --platform " + platform,
				"--speaker", `cpv1:env "ISAAC_SIM_CPV1_OUTPUT=` + played + `" isaac-sim cpv1 output --platform ` + platform,
			}
			if platform == "win32" {
				args = append(args, "--mic-route", "isaac-sim cpv1 route --platform win32")
			}
			sim, ready := simulator(t, args...)
			sim.await("helper is engaged")
			sim.await("helper is ready")
			for _, operation := range []string{"record", "play"} {
				start(t, exec.Command("isaac-sim", "host", operation, heard, "--tcp", ready.Robots[0].TCP)).wantExit(0)
			}
			sent := transporttest.Must(userfiles.Sound(heard))(t)
			var got []int16
			transporttest.Await(t, "the whole sound", func() bool {
				got, _ = userfiles.Sound(played)
				return len(got) >= len(sent)
			})
			sim.signal(syscall.SIGINT)
			sim.wantExit(0)
			got = transporttest.Must(userfiles.Sound(played))(t)
			hertz, level := measureTone(got)
			t.Logf("%.2f Hz, level %.4f, %d samples of %d", hertz, level, len(got), len(sent))
			if math.Abs(hertz-440) > 0.5 || math.Abs(level-0.25) > 0.0025 || len(sent) < protocol.SampleRate*9/10 {
				t.Error("the tone has changed")
			}
			// Only a busy machine starves the speaker, which then adds silence.
			if len(got) != len(sent) && !strings.Contains(sim.text(), "audio underrun") {
				t.Error("the length has changed")
			}
		})
	}
}

func TestAClipShorterThanThePrebufferIsPlayed(t *testing.T) {
	t.Parallel()
	beep := fileWith(t, "beep.wav", string(audio.AppendWAV(nil, make([]int16, protocol.SampleRate/10), protocol.SampleRate)))
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--speaker", "cpv1:isaac-sim cpv1 output --platform linux --sample-rate 22050")
	start(t, exec.Command("isaac-sim", "host", "play", beep, "--tcp", ready.Robots[0].TCP)).wantExit(0)
	sim.await("(?s)ready for 22050 Hz.*the helper is running.*the helper is rebuffering")
	sim.signal(syscall.SIGINT)
	sim.wantExit(0)
}

func TestADeadHelperLeavesTheRobotRunning(t *testing.T) {
	t.Parallel()
	faults := fileWith(t, "crash.yaml", "faults: [{on: capture, do: crash}, {on: output, do: crash}]")
	command := `cpv1:env "ISAAC_SIM_CPV1_SCENARIO=` + faults + `" isaac-sim cpv1 `
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--mic", command+"capture --platform linux", "--speaker", command+"output --platform darwin")
	sim.await(`audio fault: microphone: the helper exited \(exit status 1\)`)
	sim.await(`audio fault: speaker: the helper exited \(exit status 1\)`)
	start(t, exec.Command("isaac-sim", "host", "calibrate", "--tcp", ready.Robots[0].TCP)).wantExit(0)
	sim.signal(syscall.SIGINT)
	sim.wantExit(0)
}

func TestAHelperExitsWithItsParent(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	parent := exec.Command("sh", "-c", "isaac-sim cpv1 capture --platform darwin --root-pid 1 >&3 2>&3 & wait")
	parent.ExtraFiles = []*os.File{writer}
	shell := start(t, parent)
	writer.Close()
	transporttest.Must(io.CopyN(io.Discard, reader, 1000))(t)
	shell.signal(syscall.SIGKILL)
	// The pipe ends only when the helper does.
	_ = reader.SetReadDeadline(time.Now().Add(time.Minute))
	transporttest.Must(io.Copy(io.Discard, reader))(t)
}
