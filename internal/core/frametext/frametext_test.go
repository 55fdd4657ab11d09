package frametext_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestDescribe(t *testing.T) {
	p := protocol.DefaultProfile()
	names := frametext.PartNames{Actuators: []string{"left"}, Sensors: []string{"imu"}}
	for want, m := range map[string]protocol.Message{
		"CMD_ACTUATOR #7 left=600 5=-1":                   &protocol.CmdActuator{Entries: []protocol.Entry{{Value: 600}, {Index: 5, Value: -1}}},
		`LOG #7 level=warn text="a\x1b[2J"`:               &protocol.Log{Level: protocol.LevelWarn, Text: "a\x1b[2J"},
		"SENSE #7 t_ms=5 imu=3.750 1=1":                   &protocol.Sense{TimeMs: 5, Readings: []protocol.Reading{{Kind: 2, Values: [6]float64{3.75}}, {Index: 1, Kind: 4, Values: [6]float64{1}}}},
		`ERR #7 code=UNSUPPORTED text="no display"`:       p.Refusal(protocol.CodeUnsupported, "no display"),
		`CAL_SET #7 {"a": [1, null], "b": h'ff'}`:         &protocol.CalSet{CBOR: []byte("\xa2\x61a\x82\x01\xf6\x61b\x41\xff")},
		"PROVISION #7 (2 bytes, not a CBOR map)":          &protocol.Provision{CBOR: []byte("\x61a")},
		"EVENT #7 event_id=charging":                      &protocol.Event{ID: 10},
		"CMD_AUDIO_PLAY #7 chunk_idx=0 total=1 samples=2": &protocol.CmdAudioPlay{Total: 1, PCM: []int16{1, 2}},
	} {
		frame, err := p.Append(nil, 7, m)
		if err != nil {
			t.Fatal(err)
		}
		if got := frametext.Describe(p, frame, names); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestSecretsAreNeverDescribed(t *testing.T) {
	const secret = "hunter22"
	config := protocol.Tree{"ssid": "lab", "psk": secret, "device_token": secret, "voice_ca": secret}
	for _, tree := range []protocol.Tree{config, {"net": config}} {
		payload, _ := protocol.EncodeCBOR(tree)
		// Under a wrong profile, provisioning can arrive with any type byte.
		for id := range 256 {
			frame := protocol.AppendFrame(nil, byte(id), 0, payload)
			for _, damage := range []byte{0, 1} {
				frame[len(frame)-1] ^= damage
				line := frametext.Describe(protocol.DefaultProfile(), frame, frametext.PartNames{})
				if strings.Contains(line, secret) || strings.Contains(line, hex.EncodeToString([]byte(secret))) {
					t.Errorf("id %#x shows the secret: %s", id, line)
				}
			}
		}
	}
}
