package helper

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

const ms = time.Millisecond

// child is a helper on virtual time. Its pipes hold nothing.
type child struct {
	stdin  *io.PipeWriter
	stdout *cpv1.Reader
	stop   func()
	status chan int
	sent   uint32
}

func launch(t *testing.T, name, args string, settings ...string) *child {
	platform, role, _ := strings.Cut(name, " ")
	theirIn, stdin := io.Pipe()
	stdout, theirOut := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	process := Process{Args: strings.Fields(args), Stdin: theirIn, Stdout: theirOut, Stderr: io.Discard}
	for _, setting := range settings {
		process.Environment = append(process.Environment, settingPrefix+setting)
	}
	c := &child{stdin: stdin, stdout: cpv1.NewReader(stdout), stop: stop, status: make(chan int, 1)}
	go func() {
		c.status <- Run(ctx, contract.Helper{Platform: contract.Platform(platform), Role: contract.Role(role)}, process)
		theirIn.Close()
		theirOut.Close()
	}()
	t.Cleanup(func() { stdout.Close() })
	return c
}

// rest reads to the end, and returns the JSON frames and the count of the others.
func (c *child) rest() (messages []cpv1.Message, audioFrames int) {
	for {
		frame, err := c.stdout.Next()
		if err != nil {
			return messages, audioFrames
		}
		if frame.Type == cpv1.TypeAudio {
			audioFrames++
		} else {
			messages = append(messages, frame.Message)
		}
	}
}

func (c *child) send(rate, samples int) {
	frame, _ := cpv1.AppendAudio(nil, cpv1.Audio{Sequence: c.sent, Format: cpv1.Format{Rate: rate, Channels: 1}, PCM: make([]byte, 4*samples)})
	_, _ = c.stdin.Write(frame) // a refusal shows on stdout
	c.sent++
}

// The file lists the values that a host demands, apart from package contract.
func TestHelpersSendWhatAHostDemands(t *testing.T) {
	var cases []struct {
		Helper, Args string
		Frames       []cpv1.Message
	}
	data, _ := os.ReadFile("testdata/demands.json")
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for _, want := range cases {
		synctest.Test(t, func(t *testing.T) {
			c := launch(t, want.Helper, want.Args)
			time.AfterFunc(time.Second, c.stop)
			got, _ := c.rest()
			if status := <-c.status; status != 0 || len(got) != len(want.Frames) {
				t.Fatalf("%s %s: status %d, %v", want.Helper, want.Args, status, got)
			}
			for i, frame := range want.Frames {
				for name, value := range frame {
					if fmt.Sprintf("%#v", got[i][name]) != fmt.Sprintf("%#v", value) {
						t.Errorf("%s %s: frame %d has %s = %#v, want %#v", want.Helper, want.Args, i, name, got[i][name], value)
					}
				}
			}
		})
	}
}

func TestAHostThatDoesNotReadOverflowsTheQueue(t *testing.T) {
	for _, want := range []struct {
		helper, args, setting, code string
		frames, status              int
	}{
		{"darwin capture", "--root-pid 1", "UPSTREAM=0", "capture_queue_fault", 64, 0},
		{"linux capture", "--route codex", "UPSTREAM=0", "route_liveness_failed", 64, 1},
		{"linux capture", "--route codex", "UPSTREAM=1", "route_liveness_failed", 63, 1},
		{"win32 capture", "--root-pid 1", "UPSTREAM=0", "capture_discontinuity", 64, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := launch(t, want.helper, want.args, want.setting)
			time.Sleep(5 * time.Second)
			time.AfterFunc(time.Second, c.stop)
			messages, frames := c.rest()
			if status := <-c.status; frames != want.frames || messages[len(messages)-1]["code"] != want.code || status != want.status {
				t.Errorf("%+v: %d frames, status %d, %v", want, frames, status, messages[len(messages)-1])
			}
		})
	}
}

func TestCapturePlaysAWAVFile(t *testing.T) {
	file := t.TempDir() + "/in.wav"
	if err := os.WriteFile(file, audio.AppendWAV(nil, []int16{16384, -8192}, 48000), 0o600); err != nil {
		t.Fatal(err)
	}
	for loop, want := range map[string]string{"no": "[0.5 0.5 -0.25 -0.25 0 0]", "yes": "[0.5 0.5 -0.25 -0.25 0.5 0.5]"} {
		synctest.Test(t, func(t *testing.T) {
			c := launch(t, "win32 capture", "--root-pid 1", "INPUT="+file, "LOOP="+loop)
			_, _ = c.stdout.Next()
			frame, _ := c.stdout.Next()
			if got := fmt.Sprint(cpv1.AppendSamples(nil, frame.Audio.PCM[:24])); got != want {
				t.Errorf("loop %s: %s", loop, got)
			}
		})
	}
}

func TestOutputBuffers(t *testing.T) {
	for _, want := range []struct {
		helper, args, setting string
		held                  int // frames of 20 ms
		primedAt              time.Duration
	}{
		{"darwin output", "", "UPSTREAM=0", 64, 480 * ms},
		{"darwin output", "--startup-prebuffer-ms 400", "UPSTREAM=0", 64, 380 * ms},
		{"linux output", "", "UPSTREAM=0", 64, 480 * ms},
		{"linux output", "", "UPSTREAM=1", 128, 480 * ms},
		{"win32 output", "--mode converted", "UPSTREAM=0", 75, 480 * ms},
		{"win32 output", "--mode passthrough", "UPSTREAM=0", 12, 20 * ms},
	} {
		synctest.Test(t, func(t *testing.T) {
			args := "--sample-rate 8000 --channels 1 " + want.args
			paced, began := launch(t, want.helper, args, want.setting), time.Now()
			go func() {
				for range 30 {
					paced.send(8000, 160)
					time.Sleep(20 * ms)
				}
			}()
			_, _ = paced.stdout.Next()
			if frame, _ := paced.stdout.Next(); frame.Message["state"] != "running" || time.Since(began) != want.primedAt {
				t.Errorf("%+v: %v after %v", want, frame.Message, time.Since(began))
			}

			file := t.TempDir() + "/out.wav"
			flooded, began := launch(t, want.helper, args, want.setting, "OUTPUT="+file), time.Now()
			go flooded.rest()
			for time.Since(began) == 0 {
				flooded.send(8000, 160)
			}
			// Two frames are in the helper's hands, and one had to wait.
			if held := int(flooded.sent) - 3; held != want.held {
				t.Errorf("%+v: it held %d", want, held)
			}
			flooded.stdin.Close()
			status, length := <-flooded.status, time.Duration(flooded.sent)*20*ms
			data, _ := os.ReadFile(file)
			clip, err := audio.ReadWAV(bytes.NewReader(data))
			if err != nil || status != 0 || len(clip.Mono16(1000)) != int(length.Milliseconds()) || time.Since(began) != length {
				t.Errorf("%+v: status %d after %v, %v", want, status, time.Since(began), err)
			}
			time.Sleep(time.Second)
		})
	}
}

func TestOutputFrameLimits(t *testing.T) {
	for name, longest := range map[string]int{"darwin output": 440, "linux output": 441, "win32 output": 880} {
		for extra := range 2 {
			synctest.Test(t, func(t *testing.T) {
				args := "--sample-rate 11010 --channels 1"
				if name == "win32 output" {
					args += " --mode converted"
				}
				c := launch(t, name, args)
				c.send(11010, longest+extra)
				c.stdin.Close()
				if messages, _ := c.rest(); <-c.status != extra {
					t.Errorf("%s, %d samples: %v", name, longest+extra, messages[1:])
				}
			})
		}
	}
}

func TestBadScenariosNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"faults: [{on: capture, do: overfow}]":             "overflow",
		"faults: [{on: output, do: overflow}]":             "on: capture",
		"faults: [{on: output, do: slow_ready}]":           "for",
		"faults: [{on: route, do: missing_cable, at: 1s}]": `"at"`,
		"faults: [{on: route, do: crash, at: 1}]":          "unit",
		"faults: [crash]":                                  "crash",
		"steps: []":                                        "steps",
		"":                                                 "faults",
	} {
		if _, err := LoadFaults("f.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestADeviceNameIsLimitedInCharacters(t *testing.T) {
	for extra := range 2 {
		synctest.Test(t, func(t *testing.T) {
			c := launch(t, "darwin output", "--self-test --device-uid "+strings.Repeat("é", 4096+extra))
			if messages, _ := c.rest(); <-c.status != extra {
				t.Errorf("%d characters: %.80v", 4096+extra, messages)
			}
		})
	}
}

func TestUpstreamNumbersATapFromTwoEvenIfItEngagesAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := launch(t, "darwin capture", "--root-pid 1", "UPSTREAM=1", "ENGAGE_AFTER=0s")
		_, _ = c.stdout.Next()
		_, _ = c.stdout.Next()
		if frame, err := c.stdout.Next(); frame.Audio.Sequence != 2 {
			t.Errorf("the first frame is %d, %v", frame.Audio.Sequence, err)
		}
	})
}
