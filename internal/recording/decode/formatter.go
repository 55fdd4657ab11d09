package decode

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

var (
	errBadCRC = errors.New("bad CRC")
	errSecret = errors.New("the payload names a provisioning secret")
)

// formatter writes out frames. It is not safe for concurrent use.
type formatter struct {
	profile  *protocol.Profile
	parser   *protocol.Parser
	unread   *unreadCounter
	showsHex bool
	// The names of parts, escaped once for each format.
	plainNames, jsonNames, csvNames frametext.PartNames

	typeNames, directions [256]string
	prefix                []byte // of a frame's CSV rows
}

// newFormatter returns a formatter that shows parts by name, where names has one.
func newFormatter(profile *protocol.Profile, names frametext.PartNames) *formatter {
	f := &formatter{profile: profile, parser: profile.NewParser()}
	f.unread = newUnreadCounter(profile, f.parser)
	for id := range f.typeNames {
		f.typeNames[id], f.directions[id] = TypeName(profile, byte(id)), "unknown"
		t, known := profile.Type(byte(id))
		switch {
		case !known:
		case !t.Travels(protocol.ToBoard):
			f.directions[id] = protocol.ToHost.String()
		case !t.Travels(protocol.ToHost):
			f.directions[id] = protocol.ToBoard.String()
		default:
			f.directions[id] = protocol.Both.String()
		}
	}
	f.plainNames, f.csvNames = escaped(names, plaintext.Line), escaped(names, csvName)
	f.jsonNames = escaped(names, func(name string) string { return string(appendEscaped(nil, name)) })
	return f
}

func escaped(names frametext.PartNames, escape func(string) string) (out frametext.PartNames) {
	for _, name := range names.Actuators {
		out.Actuators = append(out.Actuators, escape(name))
	}
	for _, name := range names.Sensors {
		out.Sensors = append(out.Sensors, escape(name))
	}
	return out
}

// content is all of a frame that may be shown.
type content struct {
	message protocol.Message // nil if there is a problem
	tree    protocol.Tree    // of a message that is CBOR, without its secrets

	problem error
	payload []byte            // of a frame with a problem; nil if it may hold secrets
	damage  *frametext.Damage // of a frame with a bad CRC
}

func (f *formatter) read(item *Item) (c content) {
	frame := item.Frame
	// The reader of a recording has checked every CRC already.
	if item.Input != Recording && !frame.Intact() {
		damage := frametext.DamageOf(f.profile, frame)
		return content{problem: errBadCRC, payload: damage.Payload, damage: &damage}
	}
	secret := frametext.IntactHoldsSecrets(f.profile, frame)
	c.message, c.problem = f.parser.Parse(frame)
	if c.problem == nil {
		if fields := protocol.TypeOf(c.message).Fields(); len(fields) == 1 && fields[0].Class == protocol.ClassCBOR {
			c.tree, c.problem = redactedTree(fields[0].Bytes(c.message))
		} else if secret {
			c.problem = errSecret
		}
	}
	switch {
	case c.problem == nil:
		return c
	case secret:
		return content{problem: c.problem}
	}
	return content{problem: c.problem, payload: frame.Payload()}
}

func redactedTree(payload []byte) (protocol.Tree, error) {
	tree, err := protocol.DecodeCBOR(payload)
	if err != nil {
		return nil, cbortree.ErrNotAMap // the decoder's own error can quote the payload
	}
	return cbortree.Redact(tree).(protocol.Tree), nil
}

// fieldName is a field's name in the wire profile, but for NACK's, which would
// clash with the seq of the frame itself.
func fieldName(field *protocol.Field) string {
	if field.Name == "seq" {
		return "nacked_seq"
	}
	return field.Name
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// appendFloat writes a finite number in its fewest digits. One that came as a
// float32 needs only those that give the same float32.
func appendFloat(dst []byte, value float64) []byte {
	switch {
	case value == math.Trunc(value) && math.Abs(value) < 1<<53:
		return strconv.AppendInt(dst, int64(value), 10)
	case float64(float32(value)) == value:
		return strconv.AppendFloat(dst, value, 'g', -1, 32)
	}
	return strconv.AppendFloat(dst, value, 'g', -1, 64)
}

// leafText is a CBOR value that is no map, list, float or byte string. isText
// is false if JSON writes it bare.
func leafText(value any) (text string, isText bool) {
	switch value := value.(type) {
	case nil:
		return "null", false
	case bool, int64, uint64:
		return fmt.Sprint(value), false
	case big.Int:
		return value.String(), true
	}
	return fmt.Sprint(value), true
}
