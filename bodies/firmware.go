package bodies

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// readFirmware sets what a board runs from its entry in sim.boards, if any.
func (l *loader) readFirmware(board *Board, settings *yamlfile.Node) {
	l.warnOfUnusedRoles(board)
	settings.Only("firmware", "revision", "fw_crc", "firmware_image", "hw_rev", "hw_variant")
	switch firmware := settings.Get("firmware"); {
	case firmware != nil:
		board.Firmware = yamlfile.Choice(firmware, "firmware", Firmwares)
	case board.HasRole(Identity):
		board.Firmware = Isaac
	default:
		board.Firmware = ESP32Scaffold
	}
	board.Revision = readRevision(settings.Get("revision"))
	board.HardwareRev = int(settings.Get("hw_rev").Int(0, math.MaxUint8))
	board.HardwareVariant = int(settings.Get("hw_variant").Int(0, math.MaxUint8))

	switch crc, image := settings.Get("fw_crc"), settings.Get("firmware_image"); {
	case crc != nil && image != nil:
		image.Errorf("fw_crc and firmware_image both give the firmware's CRC; keep one of them")
	case crc != nil:
		board.FirmwareCRC = uint32(crc.Int(0, math.MaxUint32))
	case image != nil:
		var err error
		if board.FirmwareCRC, err = imageCRC(l.fsys, image.Path()); err != nil {
			image.Errorf("cannot read the firmware image: %v; give its path from this file's folder, or give fw_crc", err)
		}
	default:
		board.FirmwareCRC = board.defaultCRC()
	}
}

func readRevision(value *yamlfile.Node) Revision {
	if value == nil {
		return Rev12
	}
	revision, err := ParseRevision(value.Text)
	if err != nil {
		value.Errorf("%v", err)
	}
	return revision
}

func imageCRC(fsys fs.FS, name string) (uint32, error) {
	image, err := fsys.Open(name)
	if err != nil {
		return 0, err
	}
	defer image.Close()
	crc := crc32.NewIEEE()
	size, err := io.Copy(crc, io.LimitReader(image, maxImageBytes+1))
	if size > maxImageBytes {
		err = fmt.Errorf("%s is larger than the limit of %d MiB", name, maxImageBytes>>20)
	}
	return crc.Sum32(), err
}
