package bodies

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// Limits on one body, in addition to yamlfile's limits on each of its files.
const (
	maxParts        = 256 // of each list: an index is one byte
	maxBoards       = 64
	maxBoardIDBytes = 16 // the width of HELLO's board_id
	maxIDBytes      = 64
	maxFiles        = 16 // in a chain of extends
	maxImageBytes   = 64 << 20
)

// Options configures Load. Each map goes from the spelling in a user's files
// to the standard one. Neither applies to built-ins or inside sim, and neither
// changes the hash.
type Options struct {
	KeyAliases   map[string]string
	ValueAliases map[string]string // kinds, roles, transports and bus types
}

// loader holds the state of one Load.
type loader struct {
	yamlfile.Reader
	Options
	fsys fs.FS
	body Body

	ownKeys map[string]bool

	// Indexes into the body's slices, by id.
	boards, actuators, sensors map[string]int
	// The entry of each part, by global index.
	actuatorEntries, sensorEntries []*yamlfile.Node
}

// Load reads the body file name, or else the built-in of that name. fsys is
// given slash-separated paths that may be absolute or hold "..", and is nil for
// built-ins only. The error lists the file's mistakes, one a line.
func Load(fsys fs.FS, name string, options Options) (*Body, error) {
	l := loader{Options: options, fsys: fsys, ownKeys: map[string]bool{}}
	top, err := builtIns.Find(l.fsys, name, name)
	if err != nil {
		return nil, err
	}
	l.body.File, l.body.BuiltIn = top.Name, top.BuiltIn
	files := l.readChain(top, nil)

	// Each pass refers to what the earlier ones made, so going on after a
	// mistake would only report it again in other words.
	for _, pass := range []func(root *yamlfile.Node){l.readLists, l.readWiring, l.readSim} {
		if l.Count() == 0 {
			pass(files.respelt)
		}
	}
	if l.Count() > 0 {
		return nil, l.Err()
	}
	if l.body.Hash, err = bodyHash(files.written); err != nil {
		return nil, err
	}
	body := l.body
	body.OwnKeys = slices.Sorted(maps.Keys(l.ownKeys))
	return &body, nil
}

func (l *loader) readLists(root *yamlfile.Node) {
	if l.body.Name = root.Get("name").Str(); l.body.Name == "" {
		l.body.Name = yamlfile.Stem(l.body.File)
	}
	l.readBoards(root)
	l.readParts(root)
}

func (l *loader) readWiring(root *yamlfile.Node) {
	l.placeParts()
	l.readBuses(root.Get("buses"))
	l.readCalibration(root.Get("calibration"))
	l.assignKeys()
}

func (l *loader) warnf(at *yamlfile.Node, format string, args ...any) {
	l.warnAt(at.Pos, format, args...)
}

func (l *loader) warnAt(at yamlfile.Pos, format string, args ...any) {
	l.body.Warnings = append(l.body.Warnings, fmt.Sprintf("%s: %s", at, fmt.Sprintf(format, args...)))
}
