package frametext

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/bits"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/protocol"
)

func withCRC(frame protocol.Frame, crc uint16) protocol.Frame {
	return binary.LittleEndian.AppendUint16(bytes.Clone(frame[:len(frame)-crcSize]), crc)
}

func TestOtherCRCsGiveTheirPublishedCheckValues(t *testing.T) {
	want := map[string]uint16{
		"XMODEM": 0x31C3, "KERMIT": 0x2189, "X-25": 0x906E, "MCRF4XX": 0x6F91, "AUG-CCITT": 0xE5CC,
		"GENIBUS": 0xD64E, "MODBUS": 0x4B37, "ARC": 0xBB3D, "USB": 0xB4C8, "BUYPASS": 0xFEE8,
	}
	for _, variant := range otherCRCs {
		if got := variant.sum([]byte("123456789")); got != want[variant.name] {
			t.Errorf("%s gives %#x", variant.name, got)
		}
	}
}

func TestASlipIsNamedOnlyIfItGivesTheCRC(t *testing.T) {
	frame := protocol.AppendFrame(nil, 0x10, 7, []byte{1, 0, 0x58, 2})
	covered := frame[:len(frame)-crcSize]
	good := protocol.CRC16(covered[2:])
	for slip, crc := range map[string]uint16{
		"bytes are swapped":     bits.ReverseBytes16(good),
		"includes the magic":    protocol.CRC16(covered),
		"leaves out the length": protocol.CRC16(covered[4:]),
		"leaves out the header": protocol.CRC16(covered[6:]),
		"CRC-16/KERMIT":         otherCRCs[1].sum(covered[2:]),
		"CRC-16/XMODEM; use CRC-16/CCITT-FALSE, and send the low byte first": bits.ReverseBytes16(otherCRCs[0].sum(covered[2:])),
		"": good ^ 1,
	} {
		line := Describe(protocol.DefaultProfile(), withCRC(frame, crc), PartNames{})
		facts := fmt.Sprintf("CMD_ACTUATOR #7 with a bad CRC (12 bytes): header=a55a04001007 payload=01005802, CRC received 0x%04X, expected 0x%04X", crc, good)
		if rest, ok := strings.CutPrefix(line, facts); !ok || !strings.Contains(rest, slip) || (rest == "") != (slip == "") {
			t.Errorf("for %q: %s", slip, line)
		}
	}
}

func TestNoDamageGivesAwayASecret(t *testing.T) {
	const secret = "hunter22"
	p := protocol.DefaultProfile()
	payload, _ := protocol.EncodeCBOR(protocol.Tree{"psk": secret})
	sent, _ := p.Append(nil, 1, &protocol.Provision{CBOR: payload})
	check := func(e Explanation) {
		t.Helper()
		if all := e.Text + hex.EncodeToString(e.Shown); strings.Contains(all, "hun") || strings.Contains(all, "68756e") || strings.Contains(all, "3232") {
			t.Errorf("%s shows the secret", all)
		}
	}
	for id := range 256 {
		// The type, the start of the map and the key are all damaged.
		frame := bytes.Clone(sent)
		frame[typeAt], frame[protocol.HeaderSize], frame[protocol.HeaderSize+2] = byte(id), 0x21, 'q'
		check(Explain(p, frame, Source{}, PartNames{}))
		check(Explain(p, frame, Source{Sent: sent}, PartNames{}))
	}
	for cut := 1; cut < len(sent); cut++ {
		check(Explain(p, sent[cut:], Source{}, PartNames{}))
		check(Explain(p, sent[:cut], Source{Sent: sent}, PartNames{}))
		check(Explain(p, sent[cut:], Source{Sent: sent, Injected: true}, PartNames{}))
	}

	_, good := crcs(sent)
	line := Describe(p, withCRC(sent, bits.ReverseBytes16(good)), PartNames{})
	if !strings.Contains(line, "header=a55a0e005201 payload=(hidden), CRC received (hidden), expected (hidden). Likely slip: the CRC's bytes are swapped") {
		t.Error(line)
	}
}

func TestBytesThatAreNoFrameAreDescribed(t *testing.T) {
	for data, want := range map[string]string{
		"00":                         "1 byte",
		"68656c6c6f":                 "5 bytes with no magic",
		"5aa50000110406f4":           "the magic's bytes are swapped",
		"00a55affff":                 "5 bytes: at offset 1, header=a55affff, whose length of 65535 is over the limit of 1024",
		"a55a0005020101000000001234": "HELLO_ACK #1 header=a55a00050201, whose length of 1280 is over the limit of 1024. Likely slip: the length's bytes are swapped",
		"a55a0400100701":             "7 bytes: CMD_ACTUATOR #7 header=a55a04001007, whose length makes a frame of 12 bytes",
		fmt.Sprintf("%x", withCRC([]byte("\xa5\x5a\x08\x00\x11\x01.."), protocol.CRC16([]byte{8, 0, 0x11, 1}))): "counts the whole frame",
	} {
		raw, _ := hex.DecodeString(data)
		if got := DescribeBytes(protocol.DefaultProfile(), raw); !strings.Contains(got, want) {
			t.Errorf("%s: %s", data, got)
		}
	}
}
