package boards

import (
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/rules"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// skills holds the state of loading and running a rule bundle (section 2.8).
type skills struct {
	skillState protocol.SkillState // never SkillRunning: that is when runtime is set
	skillCRC   uint16
	skill      *rules.Skill
	runtime    *rules.Runtime

	bundle           []byte // the chunks received so far
	nextChunk, total int    // total is 0 unless chunks are awaited
	loads            int    // how many loads have begun
}

func (b *Board) initSkills() {
	if b.memory.Skill == nil {
		return
	}
	b.skillState = protocol.SkillError
	if skill, err := rules.Parse(b.memory.Skill, b.Body, b.Profile); err == nil {
		b.skill, b.skillState, b.skillCRC = skill, protocol.SkillLoaded, protocol.CRC16(b.memory.Skill)
	}
}

// reportedSkillState returns the state that SKILL_STATUS would report.
func (b *Board) reportedSkillState() protocol.SkillState {
	if b.runtime != nil {
		return protocol.SkillRunning
	}
	return b.skillState
}

func (b *Board) sendSkillStatus(p *port) {
	b.send(p, &protocol.SkillStatus{State: b.reportedSkillState(), CRC: b.skillCRC})
}

func (b *Board) onSkillChunk(p *port, m *protocol.SkillLoad) {
	// Assumed: chunk 0 always starts a new load, and stops the skill that was running.
	if m.Chunk == 0 && m.Total > 0 {
		b.skills = skills{skillState: protocol.SkillLoading, total: m.Total, loads: b.loads + 1}
		if b.mode == protocol.ModeSkill {
			b.stopActuators()
		}
	}
	if b.total == 0 || m.Chunk != b.nextChunk || m.Total != b.total {
		b.refuse(p, protocol.CodeBadChunk, "skill chunk %d of %d; expected chunk %d", m.Chunk, m.Total, b.nextChunk)
		return
	}
	b.bundle, b.nextChunk = append(b.bundle, m.Data...), b.nextChunk+1
	switch {
	case len(b.bundle) > rules.MaxBytes:
		b.failSkill(p, "the bundle is larger than 1 MiB")
	case b.nextChunk < b.total:
		b.sendSkillStatus(p)
	default:
		b.installSkill(p)
	}
}

func (b *Board) failSkill(p *port, cause string) {
	b.skills = skills{skillState: protocol.SkillError, skillCRC: b.skillCRC, loads: b.loads}
	b.note(SkillChanged, p.index, "skill not loaded: %s", cause)
	b.sendSkillStatus(p)
	b.log(protocol.LevelError, "skill not loaded: "+cause)
}

func (b *Board) installSkill(p *port) {
	bundle, load, crc := b.bundle, b.loads, protocol.CRC16(b.bundle)
	b.bundle, b.nextChunk, b.total, b.skillCRC = nil, 0, 0, crc
	skill, err := rules.Parse(bundle, b.Body, b.Profile)
	if err != nil {
		b.failSkill(p, err.Error())
		return
	}
	b.persist(func(memory *Memory) bool {
		memory.Skill = bundle
		return true
	}, func(err error) {
		switch {
		case load != b.loads: // another load has begun meanwhile
			b.sendSkillStatus(p)
		case err != nil:
			b.failSkill(p, "the store failed")
		default:
			b.skill, b.skillState = skill, protocol.SkillLoaded
			b.note(SkillChanged, p.index, "skill loaded: %d bytes, CRC 0x%04x", len(bundle), crc)
			b.startSkill()
			b.sendSkillStatus(p)
			b.warnOfIgnoredRules()
		}
	})
}

func (b *Board) warnOfIgnoredRules() {
	if ignored := b.skill.Ignored; ignored != nil {
		warning := "skill rules not understood, and ignored: " + strings.Join(ignored, "; ")
		b.note(RulesIgnored, NoPort, "%.2000s", warning)
		b.log(protocol.LevelWarn, warning)
	}
}

// startSkill runs the loaded skill, if there is one and the mode is skill.
func (b *Board) startSkill() {
	b.runtime = nil
	if b.mode == protocol.ModeSkill && b.skill != nil {
		b.runtime = b.skill.Start(b.now, (*ruleEffects)(b))
	}
}

// ruleEffects implements rules.Board without adding to the methods of Board.
type ruleEffects Board

func (e *ruleEffects) Drive(entries []protocol.Entry) { (*Board)(e).driveOwn(entries) }
func (e *ruleEffects) Stop()                          { (*Board)(e).stopActuators() }
func (e *ruleEffects) ShowFace(expression int)        { (*Board)(e).showFace(expression) }
func (e *ruleEffects) ShowText(text string)           { (*Board)(e).showText(text) }
func (e *ruleEffects) Emit(event string)              { (*Board)(e).sendEvent(event, nil) }
func (e *ruleEffects) Log(text string)                { (*Board)(e).log(protocol.LevelInfo, text) }
