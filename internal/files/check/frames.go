package check

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const maxFramesFile = 256 << 20

// Frames reports on each frame of a file, and returns how many do not decode
// and encode again to the same bytes.
func Frames(out io.Writer, path string, profile *protocol.Profile) (failed int, err error) {
	data, err := userfiles.ReadUpTo(path, maxFramesFile)
	if err != nil {
		return 0, err
	}
	buffered := bufio.NewWriter(out)
	defer buffered.Flush()
	total, parser := 0, profile.NewParser()
	report := func(where string, data []byte) {
		total++
		verdict, ok := roundTrip(profile, parser, data)
		if !ok {
			failed++
		}
		fmt.Fprintf(buffered, "%s: %s\n", plaintext.Line(where), verdict)
	}
	// A recording has a frame after its first time stamp, where text cannot.
	if _, isRecording := protocol.FrameSize(data[min(4, len(data)):]); isRecording {
		err = frametext.ExplainError(profile, eachRecord(path, data, report))
	} else {
		err = eachHexLine(path, data, profile, report)
	}
	if err != nil {
		return failed, err
	}
	if total == 0 {
		return 0, fmt.Errorf("%s holds no frames; write one a line, in hex", path)
	}
	fmt.Fprintf(buffered, "%d of %d frames match the wire profile\n", total-failed, total)
	return failed, nil
}

func eachRecord(path string, data []byte, report func(where string, frame []byte)) error {
	reader := protocol.NewRecordingReader(bytes.NewReader(data))
	for number := 1; ; number++ {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		report(fmt.Sprintf("%s: record %d", path, number), record.Frame)
	}
}

func eachHexLine(path string, data []byte, profile *protocol.Profile, report func(where string, frame []byte)) error {
	for _, line := range userfiles.Lines(path, data) {
		frame, err := framespec.ParseHex(line.Text)
		if err != nil {
			return fmt.Errorf("%s: not a frame in hex; write pairs of hex digits, like a55a0000110406f4", line.Pos)
		}
		switch size, ok := protocol.FrameSize(frame); {
		case len(frame) == 0:
		case !ok:
			return fmt.Errorf("%s: not a frame: it must start with a55a and a length of at most 1024\n  %s", line.Pos, frametext.DescribeBytes(profile, frame))
		case size != len(frame):
			return fmt.Errorf("%s: not one frame: its length field makes it %d bytes, and there are %d\n  %s",
				line.Pos, size, len(frame), frametext.DescribeBytes(profile, frame))
		case !protocol.Frame(frame).Intact():
			return fmt.Errorf("%s: this frame has a bad CRC, whatever the profile\n  %s", line.Pos, frametext.Describe(profile, frame, frametext.PartNames{}))
		default:
			report(line.String(), frame)
		}
	}
	return nil
}

func roundTrip(profile *protocol.Profile, parser *protocol.Parser, frame protocol.Frame) (verdict string, ok bool) {
	description := frametext.Describe(profile, frame, frametext.PartNames{})
	m, err := parser.Parse(frame)
	if err == nil && slices.ContainsFunc(protocol.TypeOf(m).Fields(), func(f *protocol.Field) bool { return f.Class == protocol.ClassCBOR }) {
		_, err = protocol.DecodeCBOR(frame.Payload())
	}
	if err != nil {
		return "FAIL " + description, false
	}
	again, err := profile.Append(nil, frame.Seq(), m)
	if err != nil {
		return fmt.Sprintf("FAIL %s: %v", description, err), false
	}
	want, got := frame.Payload(), protocol.Frame(again).Payload()
	if len(got) != len(want) {
		return fmt.Sprintf("FAIL %s: the layout covers %d bytes, and the payload has %d", description, len(got), len(want)), false
	}
	for i := range want {
		if got[i] != want[i] {
			return fmt.Sprintf("FAIL %s: encodes again with a different payload byte at offset %d", description, i), false
		}
	}
	return "ok   " + description, true
}
