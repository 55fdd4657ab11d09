package scenario

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/formula"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/rules"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

func (l *loader) sendsAsHost(s *step, value *yamlfile.Node, what string) {
	l.needs(value, BuiltInHost, what)
	s.sends = true
}

// hostOn returns the built-in host of the first of links that is up, or nil.
func (p *probe) hostOn(links []int) *host.Host {
	if at := slices.IndexFunc(links, p.robot.IsUp); at >= 0 {
		return p.hosts[links[at]]
	}
	return nil
}

// send has the built-in host of the first of links that is up send a message.
func (p *probe) send(c check, links []int, m protocol.Message) {
	if h := p.hostOn(links); h != nil {
		if err := h.Send(m); err != nil && p.failure == nil {
			p.fail(c, "the host to send it", err.Error())
		}
	}
}

// sendAll makes a step in which the built-in host sends messages, back to back.
func sendAll[M protocol.Message](l *loader, s *step, messages []M) {
	l.act(s, func(scope *bodyScope) action {
		links := scope.Uplinks(0)
		return func(p *probe) {
			for _, m := range messages {
				p.send(s.check, links, m)
			}
		}
	})
}

func (l *loader) readSend(s *step, value *yamlfile.Node) {
	l.sendsAsHost(s, value, "send")
	value = framespec.AsMap(value, "type")
	l.act(s, func(scope *bodyScope) action {
		links := scope.Uplinks(0)
		if on := value.Get("on"); on != nil {
			if target, ok := scope.ReadTarget(on, faults.Link, "send"); ok && scope.FramesOn(target.Links).Board > 0 {
				on.Errorf("the host is not on the bus %s; use a fault with \"do: inject\"", target.On)
			} else {
				links = target.Links
			}
		}
		frameFor := scope.readOutgoing(value)
		return func(p *probe) {
			if h := p.hostOn(links); h != nil {
				h.SendRaw(frameFor(p, h.Seq()))
			}
		}
	})
}

// readOutgoing reads what `send` sends.
func (scope *bodyScope) readOutgoing(value *yamlfile.Node) func(p *probe, seq byte) []byte {
	if raw := value.Get("bytes"); raw != nil {
		value.Only("bytes", "on")
		data := framespec.ReadBytes(raw)
		scope.scenario.wrongWays.noteForged(nil, protocol.ToBoard)
		return func(*probe, byte) []byte { return data }
	}
	template := scope.FramesOn(nil).ReadTemplate(value, "on")
	scope.scenario.wrongWays.noteForged(template, protocol.ToBoard)
	return func(_ *probe, seq byte) []byte { return template.Frame(seq) }
}

func (l *loader) readDrive(s *step, value *yamlfile.Node) {
	l.sendsAsHost(s, value, "drive")
	l.act(s, func(scope *bodyScope) action {
		var indexes []int
		var amounts []*expression
		for _, field := range readEntries(value, "left: 600") {
			if _, err := formula.In(field.Value.Text, sim.Fraction); err == nil && strings.HasSuffix(field.Value.Text, "%") {
				field.Value.Errorf("drive takes the numbers of CMD_ACTUATOR, not percentages; full power is 1000")
			}
			indexes, amounts = append(indexes, scope.FramesOn(nil).ReadActuator(field.Key)), append(amounts, scope.number(field.Value))
		}
		links := scope.Uplinks(0)
		return func(p *probe) {
			p.command.Entries = p.command.Entries[:0]
			for i, amount := range amounts {
				number, known := p.evaluate(s.check, amount)
				if !known {
					return
				}
				number = max(math.MinInt32, min(math.Round(number), math.MaxInt32))
				p.command.Entries = append(p.command.Entries, protocol.Entry{Index: indexes[i], Value: int(number)})
			}
			p.send(s.check, links, &p.command)
		}
	})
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
		bundle, err := yamlfile.ReadFile(fsys, name)
		if err == nil && len(bundle) <= rules.MaxBytes { // the board refuses a larger one
			err = yamlfile.CheckJSON(name, bundle)
		}
		return bundle, err
	}
	names := rules.BuiltInNames()
	for _, file := range rules.BuiltInNames() {
		names = append(names, yamlfile.Stem(file))
	}
	bundle, _ := rules.BuiltIn(yamlfile.Choice(value, "built-in skill", names))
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
	if readEntries(value, "imu: {gyro_offset: [0, 0, 0.01]}") == nil {
		return
	}
	l.act(s, func(scope *bodyScope) action {
		tree := framespec.ReadTree(value, func(leaf *yamlfile.Node) any { return cmp.Or(scope.number(leaf), new(expression)) })
		links := scope.Uplinks(0)
		return func(p *probe) {
			data, _ := protocol.EncodeCBOR(p.evaluateTree(s.check, tree).(protocol.Tree)) // it holds only what CBOR can
			if p.failure == nil {
				p.send(s.check, links, &protocol.CalSet{CBOR: data})
			}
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
