package boards

import (
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// actuation holds the mode, commands and safety stop of section 2.2.
type actuation struct {
	mode      protocol.Mode
	commands  []int // by local index, after clamping
	safetyDue time.Duration
}

func (b *Board) initActuation() {
	b.actuation = actuation{commands: make([]int, len(b.spec.Actuators)), safetyDue: Never}
	b.applyCalibration()
}

// Command returns the value that an actuator of this board holds, by local index.
func (b *Board) Command(local int) int { return b.commands[local] }

func (b *Board) onMode(p *port, m *protocol.CmdMode) {
	if !protocol.Modes.Has(int(m.Mode)) {
		b.refuse(p, protocol.CodeUnsupported, "there is no mode %d", m.Mode)
		return
	}
	b.forward(p, m)
	// Assumed: the host is told the skill's state on entering or leaving its mode.
	if b.isPrimary() && (m.Mode == protocol.ModeSkill || b.runtime != nil) {
		defer b.sendSkillStatus(p)
	}
	if m.Mode == b.mode {
		return
	}
	// Assumed: every change of mode zeroes the actuators, and entering teleop
	// starts the safety timer.
	b.note(ModeChanged, NoPort, "mode %s -> %s", b.mode, m.Mode)
	b.mode, b.safetyDue = m.Mode, Never
	b.stopActuators()
	b.feedSafetyTimer()
	b.startSkill()
}

func (b *Board) onActuator(p *port, m *protocol.CmdActuator) {
	// The refusal in skill mode is stated; the one in idle is assumed.
	if b.mode != protocol.ModeTeleop && b.mode != protocol.ModeCalibrate {
		b.refuse(p, protocol.CodeWrongMode, "CMD_ACTUATOR in %s mode; send CMD_MODE teleop first", b.mode)
		return
	}
	known := len(b.commands)
	if b.isPrimary() {
		known = len(b.Body.Actuators)
	}
	for _, entry := range m.Entries {
		if entry.Index < 0 || entry.Index >= known {
			b.refuse(p, protocol.CodeBadIndex, "there is no actuator %d; the body has %d", entry.Index, known)
			return
		}
	}
	b.feedSafetyTimer()
	b.driveOwn(m.Entries)
	b.forwardActuators(p, m)
}

// driveOwn applies the entries that are for this board's parts.
func (b *Board) driveOwn(entries []protocol.Entry) {
	for _, entry := range entries {
		if !b.isPrimary() {
			b.drive(entry.Index, entry.Value)
		} else if part := &b.Body.Actuators[entry.Index]; part.Board == 0 {
			b.drive(part.Local, entry.Value)
		}
	}
}

func (b *Board) drive(local, value int) {
	global := b.spec.Actuators[local]
	correction := &b.calibration.actuators[global]
	b.commands[local] = correction.clamp(value)
	b.Hardware.Drive(global, correction.output(b.commands[local]))
}

func (b *Board) stopActuators() {
	for local := range b.commands {
		b.drive(local, 0)
	}
}

// SafetyDue returns when the safety stop will come, or Never.
func (b *Board) SafetyDue() time.Duration { return b.safetyDue }

func (b *Board) feedSafetyTimer() {
	if b.mode == protocol.ModeTeleop {
		b.safetyDue = b.now + protocol.SafetyTimeout
	}
}

// safetyStop runs once each time the host falls silent.
// Assumed: the board stays in teleop
// and warns with a LOG line.
func (b *Board) safetyStop() {
	b.safetyDue = Never
	b.stopActuators()
	cause := fmt.Sprintf("no CMD_ACTUATOR or PING for %d ms", protocol.SafetyTimeout.Milliseconds())
	b.note(SafetyStop, NoPort, "safety stop: %s", cause)
	b.log(protocol.LevelWarn, fmt.Sprintf("safety stop on %s: %s", b.spec.ID, cause))
}
