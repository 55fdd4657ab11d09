package boards

import (
	"strings"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// NoFace is the Face of a display that shows text, or nothing.
const NoFace = -1

// Display is what a board's screen shows (sections 2.3 and 2.4).
type Display struct {
	Face       int // a code of protocol.Expressions, or NoFace
	Text       string
	Brightness int  // 0 to 255
	Prompt     bool // the eyes pulse, asking for consent to pair
	// Rotation, in degrees, and Offset, in pixels, are from the calibration.
	Rotation float64
	Offset   [2]float64
}

// Display returns what the screen shows now.
func (b *Board) Display() Display {
	display := b.display
	display.Prompt = display.Prompt || b.challenge != nil
	display.Rotation, display.Offset = b.calibration.rotation, b.calibration.offset
	return display
}

func (b *Board) showFace(expression int) {
	b.display = Display{Face: expression, Brightness: b.display.Brightness}
}

func (b *Board) showText(text string) {
	b.display = Display{Face: NoFace, Text: strings.ToValidUTF8(text, "\uFFFD"), Brightness: b.display.Brightness}
}

// onDisplay carries out an op. Only NOTIFY and PAIR_PROMPT are stated; the
// others, and every op's args, are assumed.
func (b *Board) onDisplay(p *port, m *protocol.CmdDisplay) {
	op := b.Profile.DisplayOps.Name(m.Op)
	takesByte := op == protocol.OpFace || op == protocol.OpNotify || op == protocol.OpBrightness
	switch {
	case !b.Profile.DisplayOps.Has(m.Op):
		b.refuse(p, protocol.CodeUnsupported, "there is no display op %d", m.Op)
	case p.setupOnly && op != protocol.OpNotify && op != protocol.OpPairPrompt:
		b.refuse(p, protocol.CodeUnsupported, "%s is not served on BLE", op)
	case takesByte && len(m.Args) == 0:
		b.refuse(p, protocol.CodeBadLength, "the display op %s needs one byte of args", op)
	case op == protocol.OpFace && !protocol.Expressions.Has(int(m.Args[0])):
		b.refuse(p, protocol.CodeUnsupported, "there is no expression %d", m.Args[0])
	case op == protocol.OpFace:
		b.showFace(int(m.Args[0]))
	case op == protocol.OpText:
		b.showText(string(m.Args))
	case op == protocol.OpClear:
		b.showText("")
	case op == protocol.OpBrightness:
		b.display.Brightness = int(m.Args[0])
	case op == protocol.OpPairPrompt:
		b.display.Prompt = true
	case !b.Profile.Events.Has(int(m.Args[0])):
		b.refuse(p, protocol.CodeUnsupported, "there is no event %d", m.Args[0])
	default:
		b.feedRules(b.Profile.Events.Name(int(m.Args[0])))
	}
}
