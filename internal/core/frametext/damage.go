package frametext

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Damage is all that may be shown of a frame with a bad CRC.
type Damage struct {
	Size    int // of the whole frame
	Header  []byte
	Payload []byte // nil if it may hold a secret
	// Received and Expected are CRCs, such as "0x29B1". Both are plaintext.Hidden if the
	// frame looks like provisioning, since a CRC is enough to find a short secret.
	Received, Expected string
	// Slip is a sender's mistake that gives exactly the CRC received, or "".
	Slip string
}

// DamageOf explains a frame that is not intact. The result shares its bytes.
func DamageOf(p *protocol.Profile, frame protocol.Frame) Damage {
	return damageOf(frame, MayHoldSecrets(p, frame), hasSignsOfSecrets(p, frame))
}

func damageOf(frame protocol.Frame, hidePayload, hideCRCs bool) Damage {
	d := Damage{Size: len(frame), Header: frame[:protocol.HeaderSize], Received: plaintext.Hidden, Expected: plaintext.Hidden, Slip: findSlip(frame)}
	if !hidePayload {
		d.Payload = frame.Payload()
	}
	if !hideCRCs {
		received, expected := crcs(frame)
		d.Received, d.Expected = fmt.Sprintf("0x%04X", received), fmt.Sprintf("0x%04X", expected)
	}
	return d
}

// appendTo appends the words that follow a frame's type and number.
func (d Damage) appendTo(line []byte) []byte {
	line = fmt.Appendf(line, " with a bad CRC (%d bytes): header=%x", d.Size, d.Header)
	if d.Payload == nil {
		line = append(appendLabel(line, "payload"), plaintext.Hidden...)
	} else if len(d.Payload) > 0 {
		line = append(appendLabel(line, "payload"), shortHex(d.Payload)...)
	}
	line = fmt.Appendf(line, ", CRC received %s, expected %s", d.Received, d.Expected)
	if d.Slip != "" {
		line = append(append(line, ". Likely slip: "...), d.Slip...)
	}
	return line
}

// ExplainError adds the frame's description to the error of a recording that has a
// bad CRC. It returns any other error as it is.
func ExplainError(p *protocol.Profile, err error) error {
	if invalid, ok := errors.AsType[*protocol.InvalidRecordingError](err); ok && invalid.Frame != nil {
		return fmt.Errorf("%w\n  %s", err, Describe(p, invalid.Frame, PartNames{}))
	}
	return err
}

// swappedMagic is the magic as a sender writes it who takes it for a little-endian number.
var swappedMagic = []byte{protocol.Magic[1], protocol.Magic[0]}

// DescribeBytes returns one line about bytes that are not one whole frame. It shows
// no more of them than a header, since any others may be the tail of a PROVISION.
func DescribeBytes(p *protocol.Profile, data []byte) string {
	count := fmt.Sprintf("%d bytes", len(data))
	if len(data) == 1 {
		return "1 byte"
	} else if clue := Clue(p, data); clue != "" {
		return count + ": " + clue
	} else if !bytes.Contains(data, []byte(protocol.Magic)) {
		return count + " with no magic"
	}
	return count
}

// Clue says why bytes that begin like a frame, or have a header in them, are not
// one whole frame. It returns "" for any others.
func Clue(p *protocol.Profile, data []byte) (line string) {
	start := bytes.Index(data, []byte(protocol.Magic))
	switch {
	case start < 0 && bytes.HasPrefix(data, swappedMagic):
		return "they start 5aa5. Likely slip: the magic's bytes are swapped; send a5 first"
	case start < 0 || len(data) < start+typeAt:
		return ""
	case start > 0:
		line = fmt.Sprintf("at offset %d, ", start)
	}
	data = data[start:]
	if len(data) >= protocol.HeaderSize {
		line += string(appendName(nil, p, data)) + " "
	}
	length := int(binary.LittleEndian.Uint16(data[lengthAt:]))
	line += fmt.Sprintf("header=%x", data[:min(len(data), protocol.HeaderSize)])
	if length > protocol.MaxPayload {
		line += fmt.Sprintf(", whose length of %d is over the limit of %d", length, protocol.MaxPayload)
	} else {
		line += fmt.Sprintf(", whose length makes a frame of %d bytes", length+protocol.Overhead)
	}
	switch payload := len(data) - protocol.Overhead; {
	case length == payload:
	case int(binary.BigEndian.Uint16(data[lengthAt:])) == payload:
		line += ". Likely slip: the length's bytes are swapped; send the low byte first"
	case length == len(data) && sealed(data):
		line += ". Likely slip: the length counts the whole frame; count only the payload"
	}
	return line
}

// sealed reports whether data ends in the CRC of all that follows its magic, whatever its length field says.
func sealed(data []byte) bool { return len(data) >= protocol.Overhead && protocol.Frame(data).Intact() }
