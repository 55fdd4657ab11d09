package bodies

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// Firmwares lists the firmwares.
var Firmwares = []Firmware{Isaac, ESP32Scaffold, PythonScaffold}

// ParseRevision reads a revision such as "1.2". It is not a decimal: 1.10 is not 1.1.
func ParseRevision(text string) (Revision, error) {
	typed := strings.TrimSpace(text)
	for revision := Rev10; revision <= Rev13; revision++ {
		// Tools that write JSON shorten 1.0 to 1.
		if name := revision.String(); typed == name || typed+".0" == name {
			return revision, nil
		}
	}
	return 0, fmt.Errorf("unknown revision %q; use %s to %s", text, Rev10, Rev13)
}

// Override replaces some of what a body file says. Zero fields change nothing.
type Override struct {
	Hash     *[32]byte
	Firmware Firmware // of the primary
	Revision Revision // of every board
}

// With returns a copy of the body with an override applied.
func (b *Body) With(override Override) *Body {
	changed := *b
	changed.Hash, changed.Boards = *cmp.Or(override.Hash, &b.Hash), slices.Clone(b.Boards)
	for i := range changed.Boards {
		board := &changed.Boards[i]
		crcIsDefault := board.FirmwareCRC == board.defaultCRC()
		board.Revision = cmp.Or(override.Revision, board.Revision)
		if i == 0 {
			board.Firmware = cmp.Or(override.Firmware, board.Firmware)
		}
		if crcIsDefault {
			board.FirmwareCRC = board.defaultCRC()
		}
	}
	return &changed
}

// defaultCRC stands in for the CRC of a firmware image that we do not have.
func (b *Board) defaultCRC() uint32 {
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%s/%s", b.Firmware, b.Revision))
}
