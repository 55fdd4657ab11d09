package boards_test

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/rules"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

var skillMode = &protocol.CmdMode{Mode: protocol.ModeSkill}

func status(state protocol.SkillState, bundle string) protocol.Message {
	m := &protocol.SkillStatus{State: state}
	if bundle != "" {
		m.CRC = protocol.CRC16([]byte(bundle))
	}
	return m
}

func loadSkill(t *testing.T, r *simtest.Rig, bundle string) (replies []protocol.Message) {
	t.Helper()
	chunks, err := protocol.DefaultProfile().SkillChunks([]byte(bundle))
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range chunks {
		replies = append(replies, r.Send(chunk)...)
	}
	return replies
}

func TestTheFiveStates(t *testing.T) {
	r := simtest.New(t, "isaac")
	bundle := `{"rules": [], "padding": "` + strings.Repeat("x", 2000) + `"}`
	want(t, "no skill", r.Send(skillMode), []protocol.Message{status(protocol.SkillNone, "")})
	want(t, "a load in skill mode", loadSkill(t, r, bundle), []protocol.Message{status(protocol.SkillLoading, ""), status(protocol.SkillRunning, bundle)})
	want(t, "leaving", r.Send(&protocol.CmdMode{}), []protocol.Message{status(protocol.SkillLoaded, bundle)})
	want(t, "not an object", loadSkill(t, r, "[1]")[0], status(protocol.SkillError, "[1]"))
	wantErr(t, "no load in progress", r.Send(&protocol.SkillLoad{Chunk: 1, Total: 3}), 6)
	r.Send(&protocol.SkillLoad{Total: 3})
	wantErr(t, "a gap", r.Send(&protocol.SkillLoad{Chunk: 2, Total: 3}), 6)
	reboot(r)
	want(t, "the stored skill", r.Send(skillMode), []protocol.Message{status(protocol.SkillRunning, bundle)})
}

func TestRulesActOnEventsSensorsAndTimers(t *testing.T) {
	r := simtest.New(t, "isaac")
	loadSkill(t, r, `{"rules": [
		{"on": {"after_ms": 0}, "do": [{"drive": {"left": 5000}}, {"wait_ms": 700}, {"stop": true}]},
		{"on": {"every_ms": 300}, "if": [{"sensor": "a", "above": 0.5}], "do": [{"emit": "reward"}]},
		{"on": {"event": "reward"}, "do": [{"face": "reward"}, {"log": "good"}]},
		{"on": {"sensor": "imu", "axis": "accel_y", "above": 4}, "do": [{"text": "leaning"}]}]}`)
	r.Send(skillMode)
	r.Run(699 * ms)
	want(t, "driven, clamped, with no safety stop", r.Command(0), 1000)
	r.Run(ms)
	want(t, "after the wait", r.Command(0), 0)
	r.Set("a.pressed", 1)
	r.Run(600 * ms)
	want(t, "events", events(r.Tap), []string{"button_a", "reward", "reward"})
	want(t, "a rule's own event is not heard", r.Get("display.face"), 0)
	want(t, "NOTIFY", r.Send(&protocol.CmdDisplay{Op: 3, Args: []byte{13}}), []protocol.Message{&protocol.Log{Level: protocol.LevelInfo, Text: "good"}})
	want(t, "face", r.Get("display.face"), 13)
	r.Set("chassis.roll", 0.5)
	r.Run(s)
	want(t, "text", r.Robot.Board(0).Display().Text, "leaning")
}

func TestRulesThatAreNotUnderstoodAreNamed(t *testing.T) {
	for bundle, named := range map[string]string{
		`{"version": 3}`: `no list "rules"`,
		`{"rules": [{"id": "theirs", "when": "tap"}]}`: `rule 1 "theirs" (unknown field "id")`,
		`{"rules": [7]}`: "a rule cannot be a JSON number",
		`{"rules": [{"on": {"event": "tap"}, "do": [{"drive": {"winch": 1}}]}]}`:     "on a secondary",
		`{"rules": [{"on": {"event": "tap"}, "do": [{"face": "happy"}]}]}`:           "no display",
		`{"rules": [{"on": {"every_ms": 1}, "do": [{"stop": true}]}]}`:               "every_ms must be from 10",
		`{"rules": [{"on": {"sensor": "imu", "above": 1}, "do": [{"stop": true}]}]}`: "no axis",
		`{"rules": [` + strings.Repeat(`{"name": "é é é é é"},`, 300) + `{}]}`:       "past the first 256",
	} {
		replies := loadSkill(t, simtest.New(t, "rover"), bundle)
		want(t, "status", replies[len(replies)-2], status(protocol.SkillLoaded, bundle))
		if log := replies[len(replies)-1].(*protocol.Log); log.Level != protocol.LevelWarn || !strings.Contains(log.Text, named) {
			t.Errorf("%.60s: %q, want %q", bundle, log.Text, named)
		}
	}
}

func TestTheShippedBundles(t *testing.T) {
	run := func(name string) *simtest.Rig {
		r := simtest.New(t, "isaac")
		bundle, _ := rules.BuiltIn(name)
		loadSkill(t, r, string(bundle))
		r.Send(skillMode)
		want(t, name+"'s warnings", simtest.Only[*protocol.Log](r.Tap), nil)
		return r
	}
	r := run("wander")
	bumps := 0.0
	for range 600 {
		r.Run(100 * ms)
		bumps += r.Get("chassis.bumping")
	}
	if r.Get("chassis.distance") < 8 || bumps > 60 {
		t.Errorf("it wandered %v m, and touched a wall %v tenths of a second", r.Get("chassis.distance"), bumps)
	}
	r = run("companion")
	r.Set("talk.pressed", 1)
	r.Run(5 * s)
	want(t, "face while talk is held", protocol.Expressions.Name(int(r.Get("display.face"))), "listening")
}

func FuzzBundle(f *testing.F) {
	for _, name := range rules.BuiltInNames() {
		bundle, _ := rules.BuiltIn(name)
		f.Add(string(bundle))
	}
	f.Fuzz(func(t *testing.T, bundle string) {
		r := simtest.New(t, "isaac")
		loadSkill(t, r, bundle+" ")
		r.Send(skillMode)
		r.Run(300 * ms)
		r.Send(&protocol.CmdMode{})
		want(t, "commands after leaving skill mode", commands(r), []int{0, 0, 0})
	})
}
