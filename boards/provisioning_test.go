package boards_test

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

var configStored = &protocol.ProvisionAck{Status: protocol.ProvisionStored}

func TestAReconnectionWaitsForTheAnswersBehindIt(t *testing.T) {
	r := simtest.With(t, sim.Config{Body: simtest.Body(t, "isaac"), Links: []sim.Link{sim.MQTT}, Persists: true})
	r.Send(provision(t, goodConfig), provision(t, goodConfig), &protocol.CalSet{CBOR: cbor(t, tree{})})
	r.Run(s)
	want(t, "acknowledgements", simtest.Only[*protocol.ProvisionAck](r.Tap), []*protocol.ProvisionAck{configStored, configStored})
	want(t, "CAL_DATA", len(simtest.Only[*protocol.CalData](r.Tap)), 1)
	want(t, "new sessions", r.Get("reconnects"), 1)
}

func TestNoUnknownKeyIsAReasonToReject(t *testing.T) {
	entries := map[string]string{
		"a number as the key":    "0102",
		"bytes as the key":       "416102",
		"a list as the key":      "810102",
		"a key that is no UTF-8": "61ff02",
		"a map with a number":    "6178a10102",
		"text that is no UTF-8":  "617861ff",
		"a date that is none":    "6178c001",
		"deep lists":             "6178" + strings.Repeat("81", 500) + "01",
	}
	for i := range 40 { // together they would outgrow any store
		entries[fmt.Sprint("large ", i)] = fmt.Sprintf("62%x590320%s", fmt.Sprintf("%02d", i), strings.Repeat("00", 800))
	}
	r := simtest.New(t, "isaac")
	for name, entry := range entries {
		config := cbor(t, goodConfig)
		config[0]++ // the count of entries
		config, _ = hex.AppendDecode(config, []byte(entry))
		want(t, name, r.Send(&protocol.Provision{CBOR: config}), []protocol.Message{configStored})
		r.Send(&protocol.CalSet{CBOR: slices.Concat([]byte("\xa1\x63net"), config)})
		want(t, name+" under net", r.Got[len(r.Got)-1].Message, protocol.Message(configStored))
	}
	want(t, "no payload", r.Send(&protocol.Provision{}), []protocol.Message{&protocol.ProvisionAck{Status: protocol.ProvisionBadConfig, Text: "map"}})
}

func TestAVoiceCAThatIsNotTextIsNotTakenAsAbsent(t *testing.T) {
	caOfCall := func(ca any) string {
		memory := boards.Memory{Config: cbor(t, tree{"voice_ca": "earlier"})}
		robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac"), Voice: true, Memory: memory})
		if err != nil {
			t.Fatal(err)
		}
		simtest.Apply(t, robot, sim.Input{Kind: sim.LinkUp, Text: "test"})
		frame, _ := protocol.DefaultProfile().Append(nil, 0, provision(t, tree{"ssid": "a", "api_base": "b", "voice_base": "https://voice", "voice_ca": ca}))
		robot.Input(0, 0, frame)
		robot.Press(robot.Body().SensorIndex("talk"), sim.PressTime)
		robot.Advance(s)
		effects := robot.TakeEffects()
		return effects[slices.IndexFunc(effects, func(e sim.Effect) bool { return e.Kind == sim.CallVoice })].Voice.CA
	}
	for _, ca := range []any{[]byte("PEM"), 7, nil, true, []any{"PEM"}, tree{}} {
		want(t, fmt.Sprintf("for %#v", ca), caOfCall(ca), "(not text)")
	}
	want(t, "for text", []string{caOfCall("PEM"), caOfCall("")}, []string{"PEM", ""})
}
