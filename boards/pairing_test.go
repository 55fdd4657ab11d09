package boards_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
	"github.com/isaac-tools/isaac-sim/sim"
)

var (
	challenge  = &protocol.PairChallenge{RobotID: [32]byte{0xAA}, ChainID: 1}
	goodConfig = tree{"ssid": "lab", "api_base": "http://api", "psk": "hunter22", "voice_base": "http://voice", "device_token": "t0ken"}
	errDisk    = errors.New("the disk is full")
)

func provision(t *testing.T, config tree) *protocol.Provision {
	t.Helper()
	return &protocol.Provision{CBOR: cbor(t, config)}
}

func lastResult(t *testing.T, tap *simtest.Tap) (*protocol.PairResult, time.Duration) {
	t.Helper()
	results, times := simtest.All[*protocol.PairResult](tap)
	if len(results) == 0 {
		t.Fatal("no PAIR_RESULT")
	}
	return results[len(results)-1], times[len(times)-1]
}

func TestTalkConsentsAndTheRobotMovesToItsTopic(t *testing.T) {
	r := simtest.New(t, "isaac", sim.USB, sim.MQTT)
	want(t, "replies", r.Send(challenge), nil)
	want(t, "prompt", r.Get("display.prompt"), 1)
	wantErr(t, "a second challenge", r.Send(challenge), 5)
	press(r, "talk")
	r.Run(s)
	result, _ := lastResult(t, r.Tap)
	if err := pairing.Verify(challenge, result); err != nil {
		t.Error(err)
	}
	want(t, "events", events(r.Taps[1]), []string{"paired"})
	want(t, "captures", simtest.Only[*protocol.AudioIn](r.Tap), nil)
	want(t, "prompt, and new sessions", []float64{r.Get("display.prompt"), r.Get("reconnects")}, []float64{0, 1})
	reboot(r)
	want(t, "id", r.Robot.ID(), fmt.Sprintf("0x%x", challenge.RobotID))
	r.Send(challenge)
	press(r, "a")
	again, _ := lastResult(t, r.Tap)
	want(t, "rejected, by the same key", again, &protocol.PairResult{DeviceKey: result.DeviceKey, Digest: result.Digest, Status: protocol.PairRejected})
}

func TestTheOtherOutcomes(t *testing.T) {
	for _, c := range []struct {
		name     string
		before   func(*simtest.Rig)
		timeoutS int
		status   protocol.PairStatus
		at       time.Duration
	}{
		{"default time-out", func(*simtest.Rig) {}, 0, protocol.PairTimeout, 60 * s},
		{"time-out", func(*simtest.Rig) {}, 5, protocol.PairTimeout, 5 * s},
		{"capturing", func(r *simtest.Rig) { r.Set("talk.pressed", 1) }, 0, protocol.PairBusy, 0},
		{"broken store", func(r *simtest.Rig) { r.Fault("{on: head, do: store_failure}") }, 0, protocol.PairNoIdentity, 0},
	} {
		r := simtest.New(t, "isaac")
		c.before(r)
		r.Send(&protocol.PairChallenge{TimeoutS: c.timeoutS})
		r.Run(61 * s)
		result, at := lastResult(t, r.Tap)
		if result.Status != c.status || at != c.at || result.Signature != [65]byte{} || r.Get("paired") != 0 || result.DeviceKey == [20]byte{} {
			t.Errorf("%s: %+v at %v", c.name, result, at)
		}
	}
}

func TestKeysFollowTheSeedUnlessThereIsEntropy(t *testing.T) {
	key := func(config sim.Config) [20]byte {
		config.Body, config.AutoConsent = simtest.Body(t, "isaac"), true
		r := simtest.With(t, config)
		r.Send(challenge)
		r.Run(s)
		result, _ := lastResult(t, r.Tap)
		want(t, "status", result.Status, protocol.PairSigned)
		return result.DeviceKey
	}
	first := key(sim.Config{Seed: 1})
	if key(sim.Config{Seed: 1}) != first || slices.Contains([][20]byte{
		key(sim.Config{Seed: 2}), key(sim.Config{Seed: 1, Number: 1}), key(sim.Config{Seed: 1, Entropy: bytes.NewReader(bytes.Repeat([]byte{7}, 32))}),
	}, first) {
		t.Error("the keys do not differ as they should")
	}
}

func TestAConsentThatCannotBeStoredStillNamesTheKey(t *testing.T) {
	r := simtest.New(t, "isaac")
	r.Send(challenge)
	r.Fault("{on: head, do: store_failure}")
	press(r, "talk")
	result, _ := lastResult(t, r.Tap)
	unsigned, _ := pairing.Answer(challenge, r.Robot.Memory().Key, protocol.PairNoIdentity)
	want(t, "result", result, unsigned)
}

func TestEntropyThatGivesNoKeyLeavesTheBoardWithNoIdentity(t *testing.T) {
	for cause, entropy := range map[string][]byte{"EOF": nil, "unexpected EOF": {1, 2, 3}, "not random": make([]byte, 1<<20)} {
		r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Entropy: bytes.NewReader(entropy)})
		want(t, cause, r.Send(challenge), []protocol.Message{&protocol.PairResult{Digest: pairing.Digest(challenge), Status: protocol.PairNoIdentity}})
		if log := fmt.Sprint(r.Events); !strings.Contains(log, "Config.Entropy") || !strings.Contains(log, cause) {
			t.Errorf("the log does not say %q: %s", cause, log)
		}
	}
}

func TestWhoPairsAndWhoIsProvisioned(t *testing.T) {
	for _, c := range []struct {
		body                  string
		override              bodies.Override
		pairCode, provideCode int // 0: accepted
	}{
		{"isaac", bodies.Override{}, 0, 0},
		{"isaac", bodies.Override{Revision: bodies.Rev10}, 1, 1},
		{"isaac", bodies.Override{Firmware: bodies.ESP32Scaffold}, 8, 0},
		{"line-follower", bodies.Override{}, 8, 0},
		{"line-follower", bodies.Override{Firmware: bodies.PythonScaffold}, 8, 8},
		{"arm", bodies.Override{}, 8, 8},
	} {
		r := simtest.With(t, sim.Config{Body: simtest.Body(t, c.body).With(c.override)})
		for code, m := range map[*int]protocol.Message{&c.pairCode: challenge, &c.provideCode: provision(t, goodConfig)} {
			got := 0
			for _, reply := range r.Send(m) {
				if refusal, ok := reply.(*protocol.Err); ok {
					got = refusal.Code
				}
			}
			want(t, fmt.Sprint(c.body, c.override, protocol.TypeOf(m)), got, *code)
		}
	}
}

func TestProvisioningIsJudgedMergedAndErased(t *testing.T) {
	r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.USB, sim.MQTT}, Unprovisioned: true})
	acknowledges := func(m protocol.Message, status protocol.ProvisionStatus, text string) {
		t.Helper()
		want(t, "reply", r.Send(m)[:1], []protocol.Message{&protocol.ProvisionAck{Status: status, Text: text}})
		r.Run(s)
	}
	acknowledges(&protocol.Provision{CBOR: []byte{1}}, protocol.ProvisionBadConfig, "map")
	acknowledges(provision(t, tree{"ssid": 1}), protocol.ProvisionBadConfig, "ssid")
	acknowledges(provision(t, tree{"ssid": "lab"}), protocol.ProvisionBadConfig, "api_base")
	r.Fault("{on: head, do: store_failure, for: 500ms}")
	acknowledges(provision(t, goodConfig), protocol.ProvisionStoreFailed, "nvs")
	want(t, "frames on MQTT so far", len(r.Taps[1].Got), 0)

	acknowledges(provision(t, goodConfig), protocol.ProvisionStored, "")
	acknowledges(provision(t, tree{"ssid": "new", "api_base": "b", "later": 1}), protocol.ProvisionStored, "")
	config, _ := protocol.DecodeCBOR(r.Robot.Memory().Config)
	want(t, "ssid and voice_base", []any{config["ssid"], config["voice_base"]}, []any{"new", "http://voice"})
	want(t, "on MQTT, in a second session", []float64{r.Get("mqtt.connected"), r.Get("reconnects")}, []float64{1, 1})

	key := r.Robot.Memory().Key
	r.Set("a.pressed", 1)
	r.Set("b.pressed", 1)
	r.Run(4900 * ms)
	r.Set("b.pressed", 0)
	r.Set("b.pressed", 1)
	r.Run(4999 * ms)
	want(t, "before 5 s", r.Get("provisioned"), 1)
	r.Run(ms)
	want(t, "erased, and off MQTT", []float64{r.Get("provisioned"), r.Get("mqtt.connected")}, []float64{0, 0})
	want(t, "key", r.Robot.Memory().Key, key)
	if all := fmt.Sprint(r.Events); bytes.Contains([]byte(all), []byte("hunter22")) {
		t.Errorf("the log shows a secret: %s", all)
	}
}

func TestBLEIsForProvisioningAndPairingOnly(t *testing.T) {
	r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.BLE}, AutoConsent: true})
	r.Send(ack, provision(t, goodConfig), challenge, &protocol.CmdDisplay{Op: 4}, &protocol.CalSet{CBOR: []byte{0xA0}}, &protocol.Ping{})
	r.Run(s)
	press(r, "a")
	var types []string
	for _, arrival := range r.Got {
		types = append(types, protocol.TypeOf(arrival.Message).String())
	}
	want(t, "frames", types, []string{"HELLO", "PROVISION_ACK", "CAL_DATA", "PONG", "PAIR_RESULT", "EVENT"})
	for _, m := range append(simtest.Teleop(0, 1), &protocol.CmdDisplay{Op: 2}, &protocol.SkillLoad{}, &protocol.CmdAudioPlay{}, &protocol.CalGet{}) {
		wantErr(t, protocol.TypeOf(m).String(), r.Send(m), 8)
	}
}

func TestAScaffoldServesEverythingOnBLE(t *testing.T) {
	for _, firmware := range []bodies.Firmware{bodies.ESP32Scaffold, bodies.PythonScaffold} {
		r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac").With(bodies.Override{Firmware: firmware}), Links: []sim.Link{sim.BLE}})
		r.Send(append(simtest.Teleop(0, 300), &protocol.CmdDisplay{Op: 2}, &protocol.CalGet{}, &protocol.CmdAudioPlay{Total: 1})...)
		press(r, "a")
		want(t, "ERRs", simtest.Only[*protocol.Err](r.Tap), nil)
		want(t, "command, and ENC frames", []int{r.Command(0), len(simtest.Only[*protocol.Enc](r.Tap))}, []int{300, 5})
		want(t, "events", events(r.Tap), []string{"button_a"})
	}
}

func TestTheLogLinesOfABootWaitForALinkThatCarriesThem(t *testing.T) {
	r := simtest.New(t, panelBody, sim.USB, sim.BLE)
	r.Fault("{on: head, do: brownout}")
	r.Run(s)
	r.Taps[1].Send(ack)
	r.Run(s)
	want(t, "lines so far", simtest.Only[*protocol.Log](r.Tap), nil)
	r.Fault("{on: panel, do: reboot}")
	r.Run(s)
	lines := r.Send(ack)
	if len(lines) != 2 || !strings.Contains(fmt.Sprint(lines[0]), "brownout") || !strings.Contains(fmt.Sprint(lines[1]), "panel") {
		t.Errorf("lines: %v", lines)
	}
}
