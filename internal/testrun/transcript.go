package testrun

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	// keptBytes is how much of a transcript is kept whole: over an hour of one robot.
	keptBytes = 32 << 20
	// blockBytes is the size of the pieces that it is kept in.
	blockBytes = 64 << 10
	// digestSpan is the stretch of a run that each digest covers, beyond what is kept whole.
	digestSpan = time.Second
)

// transcript is the frames of all the robots of a run, in order, for comparing two
// runs. Once it is full, it keeps only a digest of each digestSpan.
type transcript struct {
	robots []sim.Config
	// blocks hold whole entries, up to limit bytes in all.
	blocks  [][]byte
	limit   int
	digests []digest
	scratch []byte
}

// digest stands for the frames of the span that begins at from.
type digest struct {
	from time.Duration
	sum  uint32
}

// entry is one frame of a transcript: a header, the name of its link and its bytes.
type entry []byte

// These are the offsets in an entry's header, after its time.
const (
	robotOffset     = 8
	directionOffset = 12
	boardOffset     = 13
	nameSizeOffset  = 14
	frameSizeOffset = 16
	headerSize      = 20
)

func appendEntry(data []byte, robot int, t sim.Traffic) []byte {
	order := binary.LittleEndian
	data = append(order.AppendUint32(order.AppendUint64(data, uint64(t.At)), uint32(robot)), byte(t.Direction), byte(t.Board))
	data = order.AppendUint32(order.AppendUint16(data, uint16(len(t.Link))), uint32(len(t.Frame)))
	return append(append(data, t.Link...), t.Frame...)
}

func (e entry) at() time.Duration { return time.Duration(binary.LittleEndian.Uint64(e)) }
func (e entry) robot() int        { return int(binary.LittleEndian.Uint32(e[robotOffset:])) }
func (e entry) frameOffset() int {
	return headerSize + int(binary.LittleEndian.Uint16(e[nameSizeOffset:]))
}
func (e entry) size() int {
	return e.frameOffset() + int(binary.LittleEndian.Uint32(e[frameSizeOffset:]))
}

func newTranscript() *transcript { return &transcript{limit: keptBytes} }

// watch adds a robot that is about to be built.
func (t *transcript) watch(config *sim.Config) {
	robot := len(t.robots)
	t.robots = append(t.robots, config.Detached())
	config.Observe(sim.Observer{Frame: func(traffic sim.Traffic) { t.add(robot, traffic) }})
}

func (t *transcript) add(robot int, traffic sim.Traffic) {
	t.scratch = appendEntry(t.scratch[:0], robot, traffic)
	last := len(t.blocks) - 1
	switch {
	case t.digests == nil && last >= 0 && len(t.blocks[last])+len(t.scratch) <= blockBytes:
		t.blocks[last] = append(t.blocks[last], t.scratch...)
	case len(t.blocks)*blockBytes < t.limit:
		t.blocks = append(t.blocks, append(make([]byte, 0, blockBytes), t.scratch...))
	default:
		if from := traffic.At.Truncate(digestSpan); t.digests == nil || from > t.digests[len(t.digests)-1].from {
			t.digests = append(t.digests, digest{from: from})
		}
		current := &t.digests[len(t.digests)-1]
		current.sum = crc32.Update(current.sum, crc32.IEEETable, t.scratch)
	}
}

// reader returns a function that gives the entries in turn, and nil for any after the time end.
func (t *transcript) reader(end time.Duration) func() entry {
	blocks, rest := t.blocks, entry(nil)
	return func() (next entry) {
		if len(rest) == 0 && len(blocks) > 0 {
			rest, blocks = blocks[0], blocks[1:]
		}
		if len(rest) == 0 || rest.at() > end {
			return nil
		}
		next, rest = rest[:rest.size()], rest[rest.size():]
		return next
	}
}

// compare returns where another run's frames first differ, up to the time end at
// which the shorter run ended; nil if they do not.
func (t *transcript) compare(other *transcript, end time.Duration) *report.Difference {
	nextOurs, nextTheirs := t.reader(end), other.reader(end)
	for {
		ours, theirs := nextOurs(), nextTheirs()
		if ours == nil && theirs == nil {
			return t.compareDigests(other, end)
		} else if bytes.Equal(ours, theirs) {
			continue
		}
		first := ours
		if ours == nil || theirs != nil && theirs.at() < ours.at() {
			first = theirs
		}
		// At its last instant, a run that is ending has had less done to it than one that goes on.
		if first.at() == end && (ours == nil || theirs == nil) {
			return nil
		}
		return &report.Difference{At: first.at().Seconds(), Robot: t.robots[first.robot()].Name(), First: t.describe(ours), Second: other.describe(theirs)}
	}
}

// compareDigests compares the spans that both runs went all the way through.
func (t *transcript) compareDigests(other *transcript, end time.Duration) *report.Difference {
	at := func(digests []digest, i int) digest {
		if i < len(digests) {
			return digests[i]
		}
		return digest{from: end}
	}
	for i := 0; ; i++ {
		ours, theirs := at(t.digests, i), at(other.digests, i)
		if from := min(ours.from, theirs.from); from+digestSpan > end {
			return nil
		} else if ours != theirs {
			return &report.Difference{At: from.Seconds()}
		}
	}
}

// describe decodes an entry, without any secrets.
func (t *transcript) describe(e entry) string {
	if e == nil {
		return "no more frames"
	}
	robot := &t.robots[e.robot()]
	text := frametext.Describe(robot.Profile, protocol.Frame(e[e.frameOffset():]), framespec.PartNames(robot.Body, int(e[boardOffset])))
	when := scenario.Seconds(e.at())
	if e.at()%time.Millisecond != 0 { // or two times could look the same
		when = fmt.Sprintf("%.9f s", e.at().Seconds())
	}
	return fmt.Sprintf("%s %s %s %s %s", when, robot.Name(), e[headerSize:e.frameOffset()], protocol.Direction(e[directionOffset]), text)
}
