//go:build unix

package e2e

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	secret  = "hunter22"
	network = "{ssid: lab, api_base: 'http://api', psk: " + secret + ", device_token: " + secret + "}"
)

var pairedID = "0x" + strings.Repeat("ab", 32)

// hostDoes runs an operation in a folder to its end, which must have a status.
// Its words are split at spaces.
func hostDoes(t *testing.T, folder string, status int, operation string) *process {
	t.Helper()
	p := startIn(t, folder, "isaac-sim", strings.Fields("host "+operation)...)
	p.wantExit(status)
	return p
}

// pair returns the device key of a robot that consents.
func pair(t *testing.T, where string) string {
	t.Helper()
	return hostDoes(t, "", 0, "pair --robot-id "+pairedID+" "+where).await(`"device_key": "(0x\w{40})"`)[0]
}

func (p *process) wantNo(text string) {
	p.t.Helper()
	if strings.Contains(p.text(), text) {
		p.t.Errorf("the output has %q", text)
	}
}

func (p *process) stop() {
	p.t.Helper()
	p.signal(syscall.SIGTERM)
	p.wantExit(0)
}

// ramp is half a second of sound in which no two samples are alike.
func ramp() (samples []int16, wav string) {
	for i := range int16(protocol.SampleRate / 2) {
		samples = append(samples, i+1)
	}
	return samples, string(audio.AppendWAV(nil, samples, protocol.SampleRate))
}

// awaitSound waits for a WAV file to hold samples, with any gaps of silence.
func awaitSound(t *testing.T, path string, samples []int16) {
	t.Helper()
	transporttest.Await(t, "the sound in "+path, func() bool {
		got, _ := userfiles.Sound(path)
		return slices.Equal(slices.DeleteFunc(got, func(sample int16) bool { return sample == 0 }), samples)
	})
}

func TestCalibrateMergesAFileOverTheTree(t *testing.T) {
	t.Parallel()
	_, ready := simulator(t, "--body", "isaac", "--pty")
	folder := folderWith(t, "cal.yaml", "motors: {left: {reverse: yes, deadband: '55'}}")
	for _, operation := range []string{"calibrate cal.yaml", "calibrate"} {
		var tree struct{ Motors map[string]json.RawMessage }
		if err := json.Unmarshal([]byte(hostDoes(t, folder, 0, operation+" --port "+ready.Robots[0].PTY).text()), &tree); err != nil {
			t.Fatal(err)
		}
		if left := strings.Join(strings.Fields(string(tree.Motors["left"])), ""); left != `{"deadband":55,"reverse":true,"ticks_per_rev":617}` {
			t.Errorf("%s: left is %s", operation, left)
		}
	}
}

func TestCalibratePrintsATreeThatHoldsNaN(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--pty")
	update := transporttest.Must(protocol.NewCalSet(protocol.Tree{"display": protocol.Tree{"rotation": math.NaN()}}))(t)
	transporttest.Must(transporttest.Dial(t, ready.Robots[0].TCP).Write(defaultFrame(t, 0, update)))(t)
	sim.await("calibration stored")
	hostDoes(t, "", 0, "calibrate --port "+ready.Robots[0].PTY).await(`"rotation": null`)
}

func TestPairingMovesARobotToItsNewTopic(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--count", "2", "--broker", ":0", "--auto-consent")
	on := func(id string) string { return "--mqtt " + ready.Broker + " --robot " + id }
	key := pair(t, on(ready.Robots[0].RobotID))
	sim.await(`(?s)isaac-0: pairing: .* is now ` + pairedID + `.*isaac-0 broker: connected`)
	if again := pair(t, on(pairedID)); again != key {
		t.Errorf("the robot with the key %s answered, and not %s", again, key)
	}
	if pair(t, on(ready.Robots[1].RobotID)) == key {
		t.Error("two robots have one key")
	}
}

func TestPairingFailsWithoutConsent(t *testing.T) {
	t.Parallel()
	_, ready := simulator(t, "--body", "isaac", "--tcp", ":0")
	hostDoes(t, "", 1, "pair --timeout 1s --tcp "+ready.Robots[0].TCP).await("the board answered TIMEOUT")
}

func TestOnlyAPinnedSeedRepeatsAKey(t *testing.T) {
	t.Parallel()
	keyOf := func(flags ...string) (key, seed string) {
		sim, ready := simulator(t, append(flags, "--body", "isaac", "--tcp", ":0", "--auto-consent")...)
		defer sim.stop()
		return pair(t, "--tcp "+ready.Robots[0].TCP), fmt.Sprint(ready.Seed)
	}
	fresh, seed := keyOf()
	pinned, _ := keyOf("--seed", seed)
	if again, _ := keyOf("--seed", seed); again != pinned || fresh == pinned {
		t.Errorf("the key is %s with a fresh seed, and %s and %s with that seed pinned", fresh, pinned, again)
	}
}

func TestProvisioningBringsARobotOnlineAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "net.yaml", network, "half.yaml", "ssid: lab")
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--broker", ":0", "--unprovisioned", "--trace", "--record", filepath.Join(folder, "frames.bin"))
	where := " --tcp " + ready.Robots[0].TCP
	hostDoes(t, folder, 1, "provision half.yaml"+where).await(`BAD_CONFIG: "api_base"`)
	sim.await("provisioning: BAD_CONFIG")
	sim.wantNo("broker: connected")
	hostDoes(t, folder, 0, "provision net.yaml"+where).await("STORED")
	hostDoes(t, folder, 0, "calibrate --mqtt "+ready.Broker).wantNo(secret)
	sim.stop()
	sim.await("<- PROVISION .*hidden")
	sim.wantNo(secret)
	for _, format := range []string{"text", "jsonl", "csv"} {
		decode := startIn(t, folder, "isaac-sim", "decode", "frames.bin", "--format", format)
		decode.wantExit(0)
		decode.await("PROVISION.*psk.*hidden")
		decode.wantNo(secret)
	}
}

func TestBadInputIsRefusedBeforeAnythingIsConnected(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"provision it", "ssid: a\napi_base: b\nvoice_ca: " + strings.Repeat(secret, 200), "must fit one frame of 1024; an RSA"},
		{"provision it", "ssid: a\npsk: *" + secret, `it:2: .*quote text that starts with \*`},
		{"provision it", "ssid: a\npsk: !" + secret, "it:2: .*quote text that starts with !"},
		{"provision it", "ssid: a\npsk: &" + secret, "it:2: psk must be text"},
		{"calibrate it", network, `it:1: .*no calibration key "ssid"`},
		{"calibrate it", "imu: {gyro_offset: [0,1, 0,2, 0,3]}", "it:1: the comma in 0,1 ends the value; write 0.1"},
		{"skill it", "{\n\"rules\": [,]}", "it:2: not valid JSON"},
		{"skill it", "", "it:1: not valid JSON"},
		{"play it", "my notes, which are no sound", "WAV"},
		{"record it", "my notes", "it exists and is not a WAV file"},
		{"pair --robot-id " + pairedID + "c", "", "robot_id must be 32 bytes"},
		{"pair --nonce -1", "", "nonce must be a whole number"},
	} {
		host := hostDoes(t, folderWith(t, "it", c[1]), 2, c[0]+" --port absent")
		host.await(c[2])
		host.wantNo(secret)
	}
}

func TestSkillLoadsInChunksAndRuns(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--tcp", ":0", "--trace")
	bundle := `{"about": "` + strings.Repeat("x", 3000) + `", "rules": [{"name": "odd"}, {"on": {"after_ms": 0}, "do": [{"drive": {"left": 500.0}}]}]}`
	host := hostDoes(t, folderWith(t, "it.json", bundle), 0, "skill it.json --start --tcp "+ready.Robots[0].TCP)
	host.await(fmt.Sprintf("loaded %d bytes, CRC 0x%04x", len(bundle), protocol.CRC16([]byte(bundle))))
	sim.await(`not understood, and ignored: rule 1 "odd"`)
	startIn(t, "", "isaac-sim", "host", "--tcp", ready.Robots[0].TCP).await(`ENC left=[1-9]\d* right=`)
}

func TestPlayReachesTheSpeakerFile(t *testing.T) {
	t.Parallel()
	sim, ready := simulator(t, "--body", "isaac", "--pty", "--speaker", "out.wav")
	samples, wav := ramp()
	hostDoes(t, folderWith(t, "in.wav", wav), 0, "play in.wav --port "+ready.Robots[0].PTY)
	awaitSound(t, filepath.Join(sim.Dir, "out.wav"), samples)
}

// stereo24 is a second of a tone at half of full scale, as 44.1 kHz WAV.
func stereo24(pitch float64) string {
	const rate, frameSize = 44100, 6
	wav := []byte("RIFF\x00\x00\x00\x00WAVEfmt ")
	for _, word := range []uint32{16, 2<<16 | 1, rate, rate * frameSize, 24<<16 | frameSize} {
		wav = binary.LittleEndian.AppendUint32(wav, word)
	}
	wav = binary.LittleEndian.AppendUint32(append(wav, "data"...), rate*frameSize)
	for i := range rate * 2 {
		sample := int32((1 << 22) * math.Sin(2*math.Pi*pitch*float64(i/2)/rate))
		wav = append(wav, byte(sample), byte(sample>>8), byte(sample>>16))
	}
	binary.LittleEndian.PutUint32(wav[4:], uint32(len(wav)-8))
	return string(wav)
}

func TestRecordHearsTheMicFileAtTheWiresRate(t *testing.T) {
	t.Parallel()
	const pitch, edge = 440, 200 // Hz; samples that the resampler fades in
	folder := folderWith(t, "mic.wav", stereo24(pitch), "talk.yaml", "{body: isaac, steps: [{press: talk, for: 500ms}]}")
	_, ready := simulator(t, "--tcp", ":0", "--mic", filepath.Join(folder, "mic.wav"), "--scenario", filepath.Join(folder, "talk.yaml"))
	hostDoes(t, folder, 0, "record heard.wav --tcp "+ready.Robots[0].TCP).await(`recorded 0.50 s`)
	heard := transporttest.Must(userfiles.Sound(filepath.Join(folder, "heard.wav")))(t)
	for i := edge; i < len(heard); i++ {
		if want := (1 << 14) * math.Sin(2*math.Pi*pitch*float64(i)/protocol.SampleRate); math.Abs(float64(heard[i])-want) > 100 {
			t.Fatalf("sample %d is %d, want %.0f", i, heard[i], want)
		}
	}
	hostDoes(t, folder, 1, "record heard.wav --timeout 1ms --tcp "+ready.Robots[0].TCP).await("AUDIO_IN: no answer")
	if kept, _ := userfiles.Sound(filepath.Join(folder, "heard.wav")); !slices.Equal(kept, heard) {
		t.Error("an operation that heard nothing replaced the earlier file")
	}
	startIn(t, folder, "isaac-sim", "--body", "isaac", "--mic", "mic.wav", "--speaker", "./mic.wav").await("mic.wav is an input of this run")
}

func TestEachFirmwareAndRevisionServesWhatItShould(t *testing.T) {
	t.Parallel()
	const signed, stored = "signature", "STORED"
	for flags, answers := range map[string][2]string{
		"--revision 1.0":             {"ERR 1", "ERR 1"},
		"--revision 1.1":             {signed, stored},
		"--revision 1.3":             {signed, stored},
		"--firmware esp32-scaffold":  {"ERR 8", stored},
		"--firmware python-scaffold": {"ERR 8", "ERR 8"},
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			_, ready := simulator(t, strings.Fields("--body isaac --tcp :0 --auto-consent "+flags)...)
			for i, operation := range []string{"pair", "provision net.yaml"} {
				status := strings.Count(answers[i], "ERR")
				hostDoes(t, folderWith(t, "net.yaml", network), status, operation+" --tcp "+ready.Robots[0].TCP).await(answers[i])
			}
		})
	}
}
