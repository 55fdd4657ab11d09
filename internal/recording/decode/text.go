package decode

import (
	"encoding/hex"
	"fmt"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

const (
	placeWidth     = 10
	directionWidth = len("to_board")
	spaces         = "          "
)

// appendText writes a frame's time in seconds, or its offset, then its
// direction and its description. It pads by hand, because with fmt.Appendf
// `isaac-sim decode` takes 60% more CPU.
func (f *formatter) appendText(dst []byte, item *Item) []byte {
	if item.Skipped > 0 {
		dst = fmt.Appendf(dst, "%*d %d bytes skipped", placeWidth, item.Offset-item.Skipped, item.Skipped)
		if clue := frametext.Clue(f.profile, item.SkippedBytes); clue != "" {
			dst = append(append(dst, ": "...), clue...)
		}
		dst = append(dst, '\n')
	}
	var room [20]byte
	var place []byte
	if ms := item.HostTimeMs; item.Input == Recording {
		place = append(strconv.AppendUint(room[:0], uint64(ms/1000), 10), '.', '0'+byte(ms/100%10), '0'+byte(ms/10%10), '0'+byte(ms%10))
	} else {
		place = strconv.AppendInt(room[:0], item.Offset, 10)
	}
	dst = append(append(dst, spaces[:max(0, placeWidth-len(place))]...), place...)
	direction := f.directions[item.Frame.ID()]
	dst = append(append(append(dst, ' '), direction...), spaces[:1+directionWidth-len(direction)]...)
	dst = f.appendDescription(dst, item)
	if payload := item.Frame.Payload(); f.showsHex && len(payload) > 0 {
		if dst = append(dst, " "+hexKey+"="...); f.mayShowHex(item.Frame) {
			dst = hex.AppendEncode(dst, payload)
		} else {
			dst = append(dst, plaintext.Hidden...)
		}
	}
	return append(dst, '\n')
}
