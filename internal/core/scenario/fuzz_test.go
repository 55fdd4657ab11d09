package scenario_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// loadAndPlay must not panic or hang, whatever the text. It plays only the start.
func loadAndPlay(t *testing.T, text string, strides int) {
	if _, err := scenario.Load("test.yaml", []byte(text), scenario.Options{Host: scenario.HostCommand}); err != nil && err.Error() == "" {
		t.Error("an error with no text")
	}
	s, err := scenario.Load("test.yaml", []byte(text), scenario.Options{})
	if err != nil {
		return
	}
	plan := s.Plan(1)
	simulate(t, s, plan, scenario.Simulation{Outside: &programs{}, Stopped: func() bool { strides--; return strides < 0 }})
	load(t, string(s.PlainText(plan, nil)))
}

func FuzzLoad(f *testing.F) {
	for _, name := range scenarios.BuiltInNames() {
		f.Add(regexp.MustCompile(`(?m) *#.*|^name:.*`).ReplaceAllString(builtIn(name), ""))
	}
	for _, m := range mistakes {
		f.Add(m.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root := new(yamlfile.Reader).Parse("", []byte(text))
		if count, _ := root.Get("count").AsNumber(); count > 50 {
			t.Skip("a large fleet is only slow")
		}
		loadAndPlay(t, text, 5)
	})
}

// everyKey has what the built-ins lack.
const everyKey = `
body: [{extends: isaac}]
firmware: isaac
revision: 1.2
seed: 1
steps:
  - send: {type: CMD_DISPLAY, op: FACE, expression: happy, crc: bad, keep: 9, extra: {text: x}}
  - send: {type: CMD_ACTUATOR, entries: [[left, 1]]}
  - send: {type: CMD_AUDIO_PLAY, pcm: [1]}
  - send: {type: CAL_SET, payload: [1]}
  - {press: {button: a, for: 1s}, name: x}
  - {exec: [x], within: 1s, may_fail: true}
  - {repeat: 2, steps: [wait: 1ms]}
  - expect: {frame: {type: AUDIO_IN, pcm: 1, length: 1, frame_seq: 1, payload: 00}}
  - fault: {on: ntc, do: bias, by: 1K, optional: true}
`

// A fuzzer changes bytes, and seldom finds a well-formed file of the wrong shape.
func TestAnyValueCanHaveTheWrongShape(t *testing.T) {
	texts := []string{everyKey}
	for _, name := range scenarios.BuiltInNames() {
		texts = append(texts, builtIn(name))
	}
	load(t, everyKey)
	tried := map[string]bool{} // paths of keys
	for _, text := range texts {
		root := new(yamlfile.Reader).Parse("", []byte(text))
		var visit func(path string, node *yamlfile.Node)
		visit = func(path string, node *yamlfile.Node) {
			if original := *node; !tried[path] {
				tried[path] = true
				for _, shape := range []string{"null", "[]", "{}", "[null]", "[[1]]", "{x: null}", `""`, "0", "-1", "x"} {
					*node = *new(yamlfile.Reader).Parse("", []byte("["+shape+"]")).Items[0]
					loadAndPlay(t, root.Flow(), 2)
				}
				*node = original
			}
			for _, item := range slices.Clone(node.Items) {
				visit(path+"[]", item)
			}
			for _, field := range node.Fields {
				visit(path+"."+field.Key.Text, field.Value)
			}
		}
		visit("", root)
	}
}

func FuzzParseRamp(f *testing.F) {
	for _, text := range []string{"100/s", "5", "30 / min", "10/2s", "1/0s", "1e9/us"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rate, err := scenario.ParseRamp(text)
		if err != nil {
			return
		}
		if again, err := scenario.ParseRamp(fmt.Sprint(2*rate, "/2s")); rate <= 0 || again != rate {
			t.Errorf("%v a second is read again as %v, %v", rate, again, err)
		}
	})
}

// What --threshold takes can be judged, and a file takes it too.
func FuzzParseThresholds(f *testing.F) {
	for _, text := range []string{"hello_ack_ms.p99 < 500", "hello_ack_ms.p999 < 1s", "reconnects == 0", "recovery_ms.mean > recovery_ms.count"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		thresholds, err := scenario.ParseThresholds([]string{text})
		if err != nil {
			return
		}
		if results := thresholds.Judge(&metrics.Totals{}); len(results) != 1 || results[0].Text != text || results[0].Actual == "" {
			t.Errorf("judged as %+v", results)
		}
		load(t, script("wait: 1s")+"thresholds: "+strconv.Quote(text))
	})
}
