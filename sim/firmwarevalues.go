package sim

import (
	"math"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// ofBoard reads a board's firmware, which has nothing to say while it is off.
func ofBoard(index int, get func(*boards.Board) float64) func(*Robot) float64 {
	return func(r *Robot) float64 {
		if board := r.nodes[index].board; board != nil {
			return get(board)
		}
		return math.NaN()
	}
}

func (l *valueList) addBoard(index int) {
	l.flag("on", "The board has power, and has booted.", func(r *Robot) bool { return r.nodes[index].board != nil })
	l.add("boots", Plain, "Boots so far, the first included.", func(r *Robot) float64 { return float64(r.nodes[index].boots) })
	l.add("mode", Unit{Names: protocol.Modes}, "Its mode.", ofBoard(index, func(b *boards.Board) float64 { return float64(b.Status().Mode) }))
	l.add("t_ms", Milliseconds, "Its clock.", func(r *Robot) float64 {
		return ofBoard(index, func(b *boards.Board) float64 { return float64(b.TimeMs(r.nodes[index].now())) })(r)
	})
}

var faces = protocol.Expressions.With("none", boards.NoFace)

// addFirmware adds what only the primary board has.
func (l *valueList) addFirmware() {
	number := func(name string, unit Unit, doc string, get func(*boards.Board) float64) {
		l.add(name, unit, doc, ofBoard(0, get))
	}
	flag := func(name, doc string, get func(*boards.Board) bool) {
		number(name, Flag, doc, func(b *boards.Board) float64 { return Truth(get(b)) })
	}
	l.prefix, l.form = "", ""
	l.flag("paired", "A pairing's robot id is stored.", func(r *Robot) bool { return r.memory.RobotID != nil })
	l.flag("provisioned", "A network configuration is stored.", func(r *Robot) bool { return r.memory.Config != nil })
	l.of("display", "display")
	number("face", Unit{Names: faces}, "The expression shown.", func(b *boards.Board) float64 { return float64(b.Display().Face) })
	number("text_length", Plain, "Of the text shown, in bytes.", func(b *boards.Board) float64 { return float64(len(b.Display().Text)) })
	number("brightness", Plain, "From 0 to 255.", func(b *boards.Board) float64 { return float64(b.Display().Brightness) })
	number("rotation", Plain, "From the calibration, in degrees.", func(b *boards.Board) float64 { return b.Display().Rotation })
	flag("prompt", "The pairing prompt is showing.", func(b *boards.Board) bool { return b.Display().Prompt })
	l.of("skill", "skill")
	number("state", Unit{Names: protocol.SkillStates}, "As SKILL_STATUS would give it.", func(b *boards.Board) float64 { return float64(b.Status().Skill) })
	l.of("speaker", "speaker")
	flag("playing", "A clip is in progress.", func(b *boards.Board) bool { return b.Status().Playing })
	number("underruns", Plain, "Times that a clip ran dry, since boot.", func(b *boards.Board) float64 { return float64(b.Status().Underruns) })
	l.add("played", Seconds, "Sound played so far, the gaps of underruns included.", func(r *Robot) float64 {
		return float64(r.played) / protocol.SampleRate
	})
	l.of("microphone", "microphone")
	flag("capturing", "AUDIO_IN is being sent.", func(b *boards.Board) bool { return b.Status().Capturing })
}
