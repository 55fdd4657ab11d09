package run_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// The steps use every kind of input that the random requests might miss: a new
// key, a stored write, and sound.
const replayedScenario = `
body: isaac.yaml
faults:
  - {on: imu, do: noise, axis: gyro, sigma: 1deg/s}
  - {at: 200ms, on: usb, do: delay, by: 20ms, jitter: 15ms, for: 300ms}
steps:
  - expect: {that: display.prompt, within: 1min}
  - press: talk
  - expect: {that: paired, within: 1min}
  - wait: 150ms
  - hold: talk
  - expect: {frame: AUDIO_IN, count: 3, within: 1min}
  - release: talk
  - wait: 600ms
thresholds: [silent <= 100%]
`

var requests = []string{
	"POST /api/actions {tap: chassis}", "POST /api/actions {press: a}", "POST /api/actions {plug: charger}",
	"POST /api/actions {set: {cell.soc: 40%, pose.x: 0.3}}", "POST /api/actions {drive: {left: -700, neck: 900}}",
	"POST /api/faults {on: usb, do: corrupt, rate: 30%, for: 80ms}", "POST /api/faults {on: usb, do: garbage}",
	"POST /api/faults {on: left, do: stall}", "POST /api/faults {on: head, do: hang, for: 40ms}",
	"POST /api/faults {on: head, do: reboot, for: 20ms}", "POST /api/faults {on: usb, do: disconnect, for: 20ms}",
	"DELETE /api/faults", "POST /api/pause", "POST /api/step {for: 30ms}", "POST /api/resume",
}

// journal keeps a robot's inputs, and all that came out of it up to the last of them.
type journal struct {
	inputs  []sim.Input
	outputs []string
	settled int // the outputs so far at the last input
}

func (j *journal) observer() sim.Observer {
	return sim.Observer{
		Input: func(in sim.Input) {
			in.Bytes, in.Samples = slices.Clone(in.Bytes), slices.Clone(in.Samples)
			if j.inputs = append(j.inputs, in); in.Kind != sim.Entropy && in.Kind != sim.Sound {
				j.settled = len(j.outputs)
			}
		},
		Event: func(e sim.Event) { j.outputs = append(j.outputs, fmt.Sprint(e)) },
		HostBytes: func(at time.Duration, link int, direction protocol.Direction, data []byte) {
			j.outputs = append(j.outputs, fmt.Sprintf("%v %d %v %x", at, link, direction, data))
		},
	}
}

func TestALiveRunIsRepeatedExactlyByItsInputs(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			var live, replayed journal
			config := playLive(t, seed, live.observer()).Detached()
			for _, kind := range []sim.InputKind{sim.HostBytes, sim.LinkUp, sim.Press, sim.Hold, sim.BeginFault, sim.Stored, sim.Entropy, sim.Sound} {
				if !slices.ContainsFunc(live.inputs, func(in sim.Input) bool { return in.Kind == kind }) {
					t.Errorf("the run had no input of the kind %s", kind)
				}
			}
			config.Observe(replayed.observer())
			robot := transporttest.Must(sim.New(config))(t)
			for _, in := range live.inputs {
				if err := robot.Apply(in); err != nil {
					t.Fatal(err)
				}
			}
			if diff := gocmp.Diff(live.outputs[:live.settled], replayed.outputs); diff != "" {
				t.Errorf("the replay differs (-live +replayed):\n%s", diff)
			}
		})
	}
}

// playLive plays the scenario on the real clock, with a host on TCP and then
// random HTTP requests. It returns the robot's config.
func playLive(t *testing.T, seed uint64, observer sim.Observer) sim.Config {
	transports := fleet.Transports{TCP: "127.0.0.1:0"}
	loaded := transporttest.Must(scenario.Load("live.yaml", []byte(replayedScenario), scenario.Options{
		Host: scenario.AnyHost, Links: func([]string) []sim.Link { return transports.Links() },
		Shared: sim.Config{Observers: []sim.Observer{observer}}, Sound: slices.Repeat([]int16{1, -2, 3}, 999),
	}))(t)
	r := transporttest.Must(run.New(run.Options{
		Scenario: loaded, Plan: loaded.Plan(seed), Entropy: rand.Reader, Transports: transports,
		Peripherals: peripherals.Options{StateDir: t.TempDir()}, HTTP: "127.0.0.1:0", MaxLag: time.Hour,
	}))(t)
	defer r.Close()
	if err := r.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	connection := transporttest.Must(net.Dial("tcp", r.Fleet.Ready.Robots[0].TCP))(t)
	defer connection.Close()
	go pairAndDrive(connection)
	if outcome := transporttest.Must(r.Play())(t); outcome.Status != scenario.Passed {
		t.Fatal(outcome.Status, outcome.Failure)
	}
	random := mathrand.New(mathrand.NewPCG(seed, 0))
	for range 40 {
		words := strings.SplitN(requests[random.IntN(len(requests))]+" ", " ", 3)
		request := transporttest.Must(http.NewRequest(words[0], r.Fleet.Ready.HTTP+words[1], strings.NewReader(words[2])))(t)
		response := transporttest.Must(http.DefaultClient.Do(request))(t)
		// A conflict is a frame for a link that a fault has closed.
		if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK && response.StatusCode != http.StatusConflict {
			t.Errorf("%s: %s", words, body)
		}
		response.Body.Close()
		time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
	}
	return r.Fleet.First()[0].Config
}

// pairAndDrive is a host on the wall clock, until its connection closes.
func pairAndDrive(connection net.Conn) {
	h, began, buffer := host.New(host.Config{}), time.Now(), make([]byte, 4096)
	h.LinkUp(0)
	err := cmp.Or(h.Send(&protocol.PairChallenge{}), h.Send(&protocol.CmdMode{Mode: protocol.ModeTeleop}))
	for err == nil {
		var n int
		if n, err = connection.Read(buffer); err == nil {
			h.Input(time.Since(began), buffer[:n])
			h.Advance(time.Since(began))
			_ = h.Send(&protocol.CmdActuator{Entries: []protocol.Entry{{Index: 1, Value: n}}}) // the link is up
			_, err = connection.Write(h.TakeOutput())
		}
	}
}
