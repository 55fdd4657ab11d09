package protocol_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/protocol"
)

func load(t testing.TB, text string) *protocol.Profile {
	t.Helper()
	p, err := protocol.LoadProfile("p.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func scrambledText(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/scrambled.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func scrambled(t testing.TB) *protocol.Profile { return load(t, scrambledText(t)) }

func TestEveryMessageSurvivesAScrambledProfile(t *testing.T) {
	p := scrambled(t)
	for _, c := range vectors[frameCase](t, "frames.json") {
		frame := encode(t, p, c.Seq, c.message(t))
		if frame.ID() == protocol.Frame(c.Frame).ID() {
			t.Errorf("%s kept its id", c.Type)
		}
		wantMessage(t, p, frame, c.message(t))
	}
}

func TestScrambledBytes(t *testing.T) {
	for want, m := range map[string]protocol.Message{
		"18fcffff0200": &protocol.CmdActuator{Entries: []protocol.Entry{{Index: 2, Value: -1000}}},
		"0200686903":   &protocol.Log{Level: protocol.LevelError, Text: "hi"},
		// A counter wraps, and a reading saturates.
		"07000000" + "010004":                               &protocol.Enc{TimeMs: 7, Entries: []protocol.Entry{{Index: 4, Value: 65537}}},
		"0100" + "00ff7f000300" + "07000000":                &protocol.Sense{TimeMs: 7, Readings: []protocol.Reading{{Index: 3, Values: [6]float64{1e6}}}},
		"010003000200000000000000004000000000" + "00000000": &protocol.Sense{Readings: []protocol.Reading{{Kind: 3, Values: [6]float64{1, 0, 0, 0, 0, 1}}}},
	} {
		if got := hex.EncodeToString(encode(t, scrambled(t), 0, m).Payload()); got != want {
			t.Errorf("%s: payload %s, want %s", protocol.TypeOf(m), got, want)
		}
	}
}

func TestNullEntriesDoNotExist(t *testing.T) {
	p := load(t, "types: {CAL_GET: null}\nevents: {tap: null}\nerrors: {BAD_INDEX: ~}\nsense_kinds: {4: null}\nsense_roles: {light: null}")
	if _, err := p.Append(nil, 0, &protocol.CalGet{}); !errors.Is(err, protocol.ErrUnknownType) {
		t.Errorf("sending a removed type: %v", err)
	}
	if _, err := p.NewParser().Parse(protocol.AppendFrame(nil, 0x30, 0, nil)); !errors.Is(err, protocol.ErrUnknownType) {
		t.Errorf("receiving a removed type: %v", err)
	}
	_, tap := p.Events.Code("tap")
	_, light := p.SenseRoles["light"]
	_, button := p.SenseRoles["button"]
	if refusal := p.Refusal(protocol.CodeBadIndex, ""); tap || light || button || refusal != nil {
		t.Errorf("still there: tap %v, light %v, button %v, BAD_INDEX %v", tap, light, button, refusal)
	}
}

func TestAnEventDisplacesTheDefaultThatHadItsCode(t *testing.T) {
	p := load(t, "events: {charging: 3}")
	if _, kept := p.Events.Code("talk_end"); kept || p.Events.Name(3) != "charging" ||
		len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "p.yaml:1: charging and talk_end") {
		t.Errorf("events %v, warnings %q", p.Events.Names(), p.Warnings)
	}
}

func TestAnIndexThatDoesNotFitIsRefused(t *testing.T) {
	command := &protocol.CmdActuator{Entries: []protocol.Entry{{Index: 256}}}
	if _, err := protocol.DefaultProfile().Append(nil, 0, command); !errors.Is(err, protocol.ErrIndexRange) {
		t.Errorf("got %v", err)
	}
}

func TestRoleUnits(t *testing.T) {
	p := load(t, "sense_roles: {distance: {unit: mm}, battery_current: {unit: mA, scale: -1}, battery: {unit: 10mV}, battery_temperature: {unit: 0.1 °C}}")
	for name, c := range map[string]struct{ si, want float64 }{
		"distance": {0.25, 250}, "battery_current": {0.5, -500}, "temperature": {298.15, 25}, "battery_soc": {0.8, 80}, "line": {1, 4095},
		"battery": {3.7, 370}, "battery_temperature": {298.15, 250},
	} {
		role := p.SenseRoles[name]
		if got := c.si*role.Scale + role.Offset; math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: %v reads %v, want %v", name, c.si, got, c.want)
		}
	}
}

func TestProfileMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"typs: {}":                                                       `p.yaml:1: unknown key "typs"; did you mean "types"?`,
		"types:\n  HELO: 1":                                              `p.yaml:2: unknown name "HELO" under types; did you mean "HELLO"?`,
		"types:\n  HELLO: 2":                                             "p.yaml:2: HELLO and HELLO_ACK both have the code 2",
		"types: {HELLO: 256}":                                            "out of range; use 0 to 255",
		"errors: {BUSY: 9}":                                              "the protocol text states BUSY",
		"charger_bits: {fault: 1}":                                       "charging and fault both have the code 1",
		"layouts: {PAIR_RESULT: []}":                                     "the protocol text states PAIR_RESULT",
		"layouts: {PING: [u32 tms]}":                                     `did you mean "t_ms"?`,
		"layouts: {PING: [f32 t_ms]}":                                    "needs an integer type",
		"layouts: {PING: [u8 t_ms, u8 t_ms]}":                            "twice",
		"layouts: {PING: [u8 count]}":                                    "nothing after it to count",
		"layouts: {PING: null}":                                          "write [] for no payload",
		"layouts: {PING: [{entries: []}]}":                               "PING has no entries",
		"layouts: {LOG: [char text, u8 level]}":                          "nothing can follow",
		"layouts: {LOG: [u8 text]}":                                      `write "char text"`,
		"layouts:\n  HELLO: [char[16] board_id]":                         "quote items that contain brackets",
		"layouts: {HELLO: ['pad[1024]', u8 proto_ver]}":                  "a frame holds 1024",
		"layouts: {ENC: [{entries: [u8 actuator_idx]}]}":                 "lacks ticks",
		"layouts: {SENSE: [{entries: [u8 sensor_idx, value, u8 kind]}]}": "after the kind",
		"sense_kinds: {3: {type: i16, count: 6, scale: [1, 2]}}":         "2 numbers for 6 values",
		"sense_kinds: {2: {type: i16, scale: 0}}":                        "cannot be zero",
		"sense_roles: {motion: {kind: 1}}":                               `unknown key "kind"`,
		"sense_roles: {battery_soc: {kind: 9}}":                          "no SENSE kind 9",
		"sense_roles: {distance: {unit: 0mm}}":                           "not above zero",
		"sense_roles: {distance: {unit: V}}":                             "not a unit of this role",
		"layouts: {CMD_MODE: []}":                                        "nothing without mode",
		"board_ping: 1us":                                                "out of range",
		"events: {tap: 1, shake: 1}":                                     "tap and shake both",
		"board_ping: 5":                                                  "has no unit",
	} {
		if _, err := protocol.LoadProfile("p.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestPrintedProfileMeansTheSame(t *testing.T) {
	partial := scrambledText(t) + "  9: u8\nsense_roles: {battery_soc: {kind: 9}, light: null}\nboard_ping: 1s\nbody_aliases: {keys: {type: kind}}\n"
	text, err := protocol.ProfileText("p.yaml", []byte(partial))
	if err != nil {
		t.Fatal(err)
	}
	want, got := load(t, partial), load(t, string(text))
	for _, c := range vectors[frameCase](t, "frames.json") {
		if !bytes.Equal(encode(t, got, 0, c.message(t)), encode(t, want, 0, c.message(t))) {
			t.Errorf("%s differs under:\n%s", c.Type, text)
		}
	}
	if got.SenseRoles["battery_soc"] != want.SenseRoles["battery_soc"] || len(got.SenseRoles) != len(want.SenseRoles) ||
		got.BoardPing != want.BoardPing || got.KeyAliases["type"] != "kind" {
		t.Errorf("settings were lost in:\n%s", text)
	}
}

func FuzzLoadProfile(f *testing.F) {
	f.Add(scrambledText(f))
	f.Add("sense_roles: {battery_soc: {kind: 0, unit: '%'}}\nboard_ping: 1s")
	cases := vectors[frameCase](f, "frames.json")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := protocol.LoadProfile("p.yaml", []byte(text))
		if err != nil {
			return
		}
		for _, c := range cases {
			if frame, err := p.Append(nil, 0, c.message(t)); err == nil {
				if _, err := p.NewParser().Parse(frame); err != nil {
					t.Errorf("%s cannot be read back: %v", c.Type, err)
				}
			}
		}
	})
}

func FuzzProfileText(f *testing.F) {
	f.Add(scrambledText(f))
	f.Add("sense_roles: {battery: {unit: 10mV}, light: null}\nevents: {tap: 1}\nboard_ping: 1s\nbody_aliases: {keys: {type: kind}}")
	f.Fuzz(func(t *testing.T, partial string) {
		whole, err := protocol.ProfileText("p.yaml", []byte(partial))
		if err != nil {
			return
		}
		want, got := load(t, partial), load(t, string(whole))
		for _, p := range []*protocol.Profile{want, got} {
			p.Warnings = nil
			for _, table := range []**protocol.Table{&p.Errors, &p.DisplayOps, &p.Events, &p.ChargerBits} {
				*table = sorted(*table)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("it is printed as another profile:\n%s", whole)
		}
	})
}

func sorted(table *protocol.Table) *protocol.Table {
	inOrder := &protocol.Table{}
	for _, name := range slices.Sorted(slices.Values(table.Names())) {
		code, _ := table.Code(name)
		inOrder = inOrder.With(name, code)
	}
	return inOrder
}
