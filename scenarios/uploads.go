package scenarios

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/boards/rules"
	"github.com/isaac-tools/isaac-sim/internal/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/framespec"
)

// sendAll makes a step in which the built-in host sends messages, back to back.
func sendAll[M protocol.Message](l *loader, s *step, messages []M) {
	l.act(s, func(c *cast) action {
		links := c.Uplinks(0)
		return func(p *probe) {
			for _, m := range messages {
				p.send(s.check, links, m)
			}
		}
	})
}

// send has the built-in host of the first of links that is up send a message.
func (p *probe) send(c check, links []int, m protocol.Message) {
	if h := p.hostOn(links); h != nil {
		if err := h.Send(m); err != nil && p.failure == nil {
			p.fail(c, "the host to send it", err.Error())
		}
	}
}

func (l *loader) readSkill(s *step, value *yamlfile.Node) {
	l.sendsAsHost(s, value, "skill")
	bundle, err := l.readBundle(value)
	var chunks []*protocol.SkillLoad
	if err == nil && bundle != nil {
		chunks, err = l.options.Profile.SkillChunks(bundle)
	}
	if err != nil {
		value.Errorf("cannot load this skill: %v", err)
	}
	sendAll(l, s, chunks)
}

func (l *loader) readBundle(value *yamlfile.Node) ([]byte, error) {
	if value.Kind == yamlfile.Map {
		return json.Marshal(framespec.ReadTree(value, nil))
	}
	fsys, name := l.locate(value, rules.BuiltIn)
	if fsys != nil {
		return yamlfile.ReadFile(fsys, name)
	}
	bundle, _ := rules.BuiltIn(yamlfile.Choice(value, "built-in skill", append(rules.BuiltInNames(), "companion", "wander")))
	return bundle, nil
}

func (l *loader) readPlay(s *step, value *yamlfile.Node) {
	const longest, pitch, level = 60, 440, 8000 // s, Hz, of 32767
	l.sendsAsHost(s, value, "play")
	samples := make([]int16, int(math.Round(value.Quantity("s", 1e-3, longest)*protocol.SampleRate)))
	for i := range samples {
		samples[i] = int16(level * math.Sin(2*math.Pi*pitch*float64(i)/protocol.SampleRate))
	}
	sendAll(l, s, protocol.AudioChunks(samples))
}

func (l *loader) readCalibrate(s *step, value *yamlfile.Node) {
	l.sendsAsHost(s, value, "calibrate")
	if entries(value, "imu: {gyro_offset: [0, 0, 0.01]}") == nil {
		return
	}
	l.act(s, func(c *cast) action {
		tree := framespec.ReadTree(value, func(leaf *yamlfile.Node) any { return cmp.Or(c.number(leaf), new(expression)) })
		links := c.Uplinks(0)
		return func(p *probe) {
			data, _ := protocol.EncodeCBOR(p.evaluateTree(s.check, tree).(protocol.Tree)) // it holds only what CBOR can
			p.send(s.check, links, &protocol.CalSet{CBOR: data})
		}
	})
}

// evaluateTree copies a tree, with the present value of each expression in it.
func (p *probe) evaluateTree(c check, value any) any {
	switch value := value.(type) {
	case protocol.Tree:
		tree := protocol.Tree{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			tree[key] = p.evaluateTree(c, value[key])
		}
		return tree
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = p.evaluateTree(c, item)
		}
		return list
	case *expression:
		number, _ := p.evaluate(c, value)
		return number
	}
	return value
}
