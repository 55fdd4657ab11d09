package frametext

import (
	"encoding/binary"
	"math/bits"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// These are offsets in a frame, and the size of its CRC.
const (
	lengthAt = len(protocol.Magic)
	typeAt   = lengthAt + 2
	crcSize  = protocol.Overhead - protocol.HeaderSize
)

// crcVariant is a CRC-16, by the parameters that catalogues give.
type crcVariant struct {
	name                       string
	polynomial, initial, final uint16
	reflected                  bool
}

// otherCRCs are those that libraries offer as "CRC-16" or "CRC-CCITT".
var otherCRCs = []crcVariant{
	{"XMODEM", 0x1021, 0, 0, false},
	{"KERMIT", 0x1021, 0, 0, true},
	{"X-25", 0x1021, 0xFFFF, 0xFFFF, true},
	{"MCRF4XX", 0x1021, 0xFFFF, 0, true},
	{"AUG-CCITT", 0x1021, 0x1D0F, 0, false},
	{"GENIBUS", 0x1021, 0xFFFF, 0xFFFF, false},
	{"MODBUS", 0x8005, 0xFFFF, 0, true},
	{"ARC", 0x8005, 0, 0, true},
	{"USB", 0x8005, 0xFFFF, 0xFFFF, true},
	{"BUYPASS", 0x8005, 0, 0, false},
}

func (v crcVariant) sum(data []byte) uint16 {
	crc := v.initial
	for _, b := range data {
		if v.reflected {
			b = bits.Reverse8(b)
		}
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ v.polynomial*(crc>>15)
		}
	}
	if v.reflected {
		crc = bits.Reverse16(crc)
	}
	return crc ^ v.final
}

// wrongStarts are the offsets at which a sender may have begun its CRC by mistake.
var wrongStarts = []struct {
	at   int
	slip string
}{
	{0, "the CRC includes the magic; start it at the length"},
	{typeAt, "the CRC leaves out the length; start it there"},
	{protocol.HeaderSize, "the CRC leaves out the header; start it at the length"},
}

// crcs returns the CRC that a frame carries, and the one that it should.
func crcs(frame protocol.Frame) (received, expected uint16) {
	end := len(frame) - crcSize
	return binary.LittleEndian.Uint16(frame[end:]), protocol.CRC16(frame[lengthAt:end])
}

// findSlip returns a sender's mistake that gives exactly the bad CRC of a frame,
// or "" if it knows none.
func findSlip(frame protocol.Frame) string {
	received, expected := crcs(frame)
	swapped, covered := bits.ReverseBytes16(received), frame[:len(frame)-crcSize]
	if swapped == expected {
		return "the CRC's bytes are swapped; send the low byte first"
	}
	slipIf := func(sum uint16, slip string) string {
		switch sum {
		case received:
			return slip
		case swapped:
			return slip + ", and send the low byte first"
		}
		return ""
	}
	for _, start := range wrongStarts {
		if slip := slipIf(protocol.CRC16(covered[start.at:]), start.slip); slip != "" {
			return slip
		}
	}
	for _, variant := range otherCRCs {
		if slip := slipIf(variant.sum(covered[lengthAt:]), "the CRC is CRC-16/"+variant.name+"; use CRC-16/CCITT-FALSE"); slip != "" {
			return slip
		}
	}
	return ""
}
