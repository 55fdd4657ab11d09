package e2e

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"os"
	"strings"
	"sync"
	"time"
)

// The test host is the host's side of the protocol, written from the text and
// sharing no code with the simulator. Its flag --defect breaks it in one way.

type defect string

const (
	neverAcknowledges defect = "never-acknowledges"
	ignoresMQTT       defect = "ignores-mqtt"
	refuses53         defect = "refuses-53"
	refuses55         defect = "refuses-55"
	acknowledgesOnce  defect = "acknowledges-once"
	pingsSlowly       defect = "pings-slowly"
	neverNacks        defect = "never-nacks"
	nacksTwice        defect = "nacks-twice"
	nacksWrongSeq     defect = "nacks-wrong-seq"
	nacksNacks        defect = "nacks-nacks"
	nacksOversized    defect = "nacks-oversized"
	skipsHalfMagic    defect = "skips-half-magic"
	skipsLength       defect = "skips-length"
	keepsPartial      defect = "keeps-partial"
	ignoresUnknown    defect = "ignores-unknown"
	ignoresShort      defect = "ignores-short"
	refusesTrailing   defect = "refuses-trailing"
	trustsAnyHash     defect = "trusts-any-hash"
	trustsAnyVersion  defect = "trusts-any-version"
	neverComesBack    defect = "never-comes-back"
	refusesNewerOnce  defect = "refuses-newer-once"

	acknowledgesOnATimer  defect = "acknowledges-on-a-timer"
	acknowledgesOnOpening defect = "acknowledges-on-opening"
	stopsPinging          defect = "stops-pinging"
	pingsUntilAReboot     defect = "pings-until-a-reboot"
	pingsUntilAnUnplug    defect = "pings-until-an-unplug"
	pingsOnlyWhenSpokenTo defect = "pings-only-when-spoken-to"
	pingsWithNoTime       defect = "pings-with-no-time"
	nacksEverything       defect = "nacks-everything"
	nacksNacksLate        defect = "nacks-nacks-late"
	checksHalfTheCRC      defect = "checks-half-the-crc"
	actsOnBadFrames       defect = "acts-on-bad-frames"
	hasASmallBuffer       defect = "has-a-small-buffer"
	joinsNoPieces         defect = "joins-no-pieces"
	refusesEverything     defect = "refuses-everything"
	refusesWithBothCodes  defect = "refuses-with-both-codes"
	trustsCounts          defect = "trusts-counts"
	comparesOneHashByte   defect = "compares-one-hash-byte"
	comparesHashPrefix    defect = "compares-hash-prefix"
	comparesHashSuffix    defect = "compares-hash-suffix"
	comparesHashEnds      defect = "compares-hash-ends"
	trustsTheFirstHash    defect = "trusts-the-first-hash"
	refusesOnlyVersion2   defect = "refuses-only-version-2"
	comesBackOnce         defect = "comes-back-once"

	// These would pass a check by chance, and must be skipped.
	nacksOnce        defect = "nacks-once"
	entersTeleopOnce defect = "enters-teleop-once"
	knowsNoSense     defect = "knows-no-sense"
	misreadsSense    defect = "misreads-sense"
)

// Type ids and ERR codes of the default wire profile.
const (
	idHello, idHelloAck, idPing, idPong = 0x01, 0x02, 0x03, 0x04
	idMode, idSense, idEnc, idEvent     = 0x12, 0x20, 0x21, 0x22
	idLog, idNack, idErr                = 0x70, 0x7E, 0x7F

	errBadType, errBadLength, errUnsupported = 1, 2, 8
)

var shortestPayload = map[byte]int{idHello: 53, idPing: 4, idPong: 4, idSense: 5, idEnc: 5, idEvent: 1, idLog: 1, idNack: 1, idErr: 1}

// hostSession is the test host's end of one link. The host's lock guards it.
type hostSession struct {
	defect defect
	lock   sync.Locker
	write  func(frame []byte)

	seq          byte
	unread       []byte
	lastInput    time.Time
	acknowledged bool
	mayTeleop    bool

	nacked, refusedNewer, enteredTeleop bool
	hellos, pings                       int
	firstHash                           []byte
}

// ping is called every 250 ms. reopened says that the link has been lost before.
func (s *hostSession) ping(reopened bool) {
	s.pings++
	switch {
	case s.defect == acknowledgesOnATimer && s.pings%4 == 0:
		s.send(idHelloAck, 1, 0, 0, 0, 0)
	case s.defect == stopsPinging && s.pings > 13, s.defect == pingsUntilAReboot && s.hellos > 1, s.defect == pingsUntilAnUnplug && reopened,
		s.defect == pingsOnlyWhenSpokenTo && time.Since(s.lastInput) > 100*time.Millisecond:
		return
	case s.defect == pingsWithNoTime:
		s.send(idPing)
		return
	}
	s.send(idPing, 0, 0, 0, 0)
}

func checksum(data []byte) uint16 {
	crc := uint16(0xFFFF)
	for _, b := range data {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ 0x1021*(crc>>15)
		}
	}
	return crc
}

func (s *hostSession) send(id byte, payload ...byte) {
	frame := binary.LittleEndian.AppendUint16([]byte{0xA5, 0x5A}, uint16(len(payload)))
	frame = append(append(frame, id, s.seq), payload...)
	s.seq++
	s.write(binary.LittleEndian.AppendUint16(frame, checksum(frame[2:])))
}

func (s *hostSession) input(data []byte) {
	if time.Since(s.lastInput) >= 200*time.Millisecond && s.defect != keepsPartial || s.defect == joinsNoPieces {
		s.unread = nil
	}
	s.unread, s.lastInput = append(s.unread, data...), time.Now()
	for len(s.unread) >= 4 {
		used := s.scan(s.unread)
		if used == 0 {
			return
		}
		s.unread = s.unread[used:]
	}
}

// scan deals with the start of data, and returns how many bytes that used up.
func (s *hostSession) scan(data []byte) int {
	length := int(binary.LittleEndian.Uint16(data[2:]))
	switch {
	case data[0] == 0xA5 && data[1] != 0x5A && s.defect == skipsHalfMagic:
		return 2
	case data[0] != 0xA5 || data[1] != 0x5A:
		return 1
	case length > 1024 && s.defect == skipsLength:
		return 4
	case length > 1024, length > 255 && s.defect == hasASmallBuffer:
		if s.defect == nacksOversized {
			s.send(idNack, 0)
		}
		return 2
	case len(data) < length+8:
		return 0
	case checksum(data[2:length+6]) == binary.LittleEndian.Uint16(data[length+6:]),
		s.defect == checksHalfTheCRC && byte(checksum(data[2:length+6])) == data[length+6]:
		if s.defect == nacksEverything {
			s.send(idNack, data[5])
		}
		s.onFrame(data[4], data[6:length+6])
	default:
		s.onBadFrame(data[4], data[5])
		if s.defect == actsOnBadFrames {
			s.onFrame(data[4], data[6:length+6])
		}
	}
	return length + 8
}

func (s *hostSession) onBadFrame(id, seq byte) {
	switch {
	case s.defect == nacksNacksLate: // it keeps its order, a second behind
		time.AfterFunc(time.Second, func() {
			s.lock.Lock()
			defer s.lock.Unlock()
			s.send(idNack, seq)
		})
		return
	case s.defect == neverNacks, s.defect == nacksOnce && s.nacked, id == idNack && s.defect != nacksNacks:
		return
	case s.defect == nacksTwice:
		s.send(idNack, seq)
	case s.defect == nacksWrongSeq:
		seq++
	}
	s.nacked = true
	s.send(idNack, seq)
}

func (s *hostSession) onFrame(id byte, payload []byte) {
	shortest, known := shortestPayload[id]
	if id == idSense && len(payload) >= shortest && s.defect != trustsCounts {
		shortest += 3 * int(payload[4]) // no reading is shorter
	}
	switch {
	case s.defect == refusesEverything && id != idHello, s.defect == refusesWithBothCodes && (!known || len(payload) < shortest):
		s.send(idErr, errBadType)
		s.send(idErr, errBadLength)
	case !known && s.defect != ignoresUnknown, id == idSense && s.defect == knowsNoSense:
		s.send(idErr, errBadType)
	case len(payload) < shortest && s.defect != ignoresShort, id == idHello && s.refusesHelloOf(len(payload)),
		id == idSense && s.defect == misreadsSense:
		s.send(idErr, errBadLength)
	case id == idHello && len(payload) >= shortest:
		s.onHello(payload[0], payload[1:33])
	}
}

func (s *hostSession) refusesHelloOf(length int) bool {
	return map[defect]bool{refuses53: length == 53, refuses55: length == 55, refusesTrailing: length > 55}[s.defect]
}

func (s *hostSession) onHello(version byte, hash []byte) {
	s.hellos++
	switch s.mayTeleop = false; {
	case version > 1 && s.defect != trustsAnyVersion && !s.refusedNewer && (version == 2 || s.defect != refusesOnlyVersion2):
		s.refusedNewer = s.defect == refusesNewerOnce
		s.send(idErr, errUnsupported)
	case s.defect == neverAcknowledges, s.defect == acknowledgesOnATimer, s.defect == acknowledgesOnOpening,
		s.acknowledged && s.defect == acknowledgesOnce:
	default:
		s.acknowledged, s.mayTeleop = true, s.trusts(hash)
		s.send(idHelloAck, 1, 0, 0, 0, 0)
	}
}

func (s *hostSession) trusts(hash []byte) bool {
	expected, _ := hex.DecodeString(strings.TrimPrefix(os.Getenv("ISAAC_SIM_BODY_HASH"), "0x"))
	same := func(from, to int) bool { return bytes.Equal(hash[from:to], expected[from:to]) }
	switch s.defect {
	case trustsAnyHash:
		return true
	case comparesOneHashByte:
		return same(31, 32)
	case comparesHashPrefix:
		return same(0, 31)
	case comparesHashSuffix:
		return same(1, 32)
	case comparesHashEnds:
		return same(0, 4) && same(28, 32)
	case trustsTheFirstHash:
		if s.firstHash == nil {
			s.firstHash = bytes.Clone(hash)
		}
		expected = s.firstHash
	}
	return bytes.Equal(hash, expected)
}
