// Package userfiles reads the files that users name on the command line, writes
// the sounds that they ask for, and formats the errors of both.
package userfiles

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// FS opens paths as a user types them: relative to the working folder, with
// "..", or absolute.
var FS fs.FS = asTyped{}

type asTyped struct{}

func (asTyped) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

// Read returns the text of a file of settings, or enough of it to see that it is too large.
func Read(path string) ([]byte, error) {
	data, err := yamlfile.ReadFile(FS, path)
	return data, Explain(path, err)
}

// Explain formats an error about a file as "path: cause".
func Explain(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, Cause(err))
}

// Cause returns an error about a file, without the operation and the path.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Profile loads a partial wire profile; "" gives the default one.
func Profile(path string) (*protocol.Profile, error) {
	if path == "" {
		return protocol.DefaultProfile(), nil
	}
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	return protocol.LoadProfile(path, data)
}

// Body loads a body file or a built-in, spelt as the profile says.
func Body(name string, profile *protocol.Profile) (*bodies.Body, error) {
	return bodies.Load(FS, filepath.ToSlash(name), bodies.Options{KeyAliases: profile.KeyAliases, ValueAliases: profile.ValueAliases})
}

// World loads a world file or a built-in.
func World(name string) (*physics.World, error) { return worlds.Load(FS, filepath.ToSlash(name)) }

// Line is one line of a list file, without its comment.
type Line struct {
	yamlfile.Pos
	Text string
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Lines splits a file of one item a line. Blank lines and text after # are left out.
func Lines(path string, data []byte) []Line {
	var lines []Line
	number := 0
	for text := range strings.Lines(lineEnds.Replace(string(plaintext.Decode(data)))) {
		number++
		text, _, _ = strings.Cut(text, "#")
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, Line{yamlfile.Pos{File: path, Line: number}, text})
		}
	}
	return lines
}

// maxIDFile holds the ids of a million robots.
const maxIDFile = 80 << 20

// RobotIDs reads robot ids, one a line.
func RobotIDs(path string) ([][32]byte, error) {
	data, err := ReadUpTo(path, maxIDFile)
	if err != nil {
		return nil, err
	}
	ids := [][32]byte{}
	firstLine := map[[32]byte]int{}
	for _, line := range Lines(path, data) {
		id, err := bodies.ParseHash(line.Text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", line.Pos, err)
		}
		if first, repeated := firstLine[id]; repeated {
			return nil, fmt.Errorf("%s: this id is already on line %d; each robot needs its own", line.Pos, first)
		}
		ids, firstLine[id] = append(ids, id), line.Line
	}
	return ids, nil
}

// ReadText is ReadUpTo for a file of text, which it returns as UTF-8.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := ReadUpTo(path, limit)
	return plaintext.Decode(data), err
}

// ReadUpTo returns a whole file, and refuses one of more than limit bytes.
func ReadUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, limit>>20)
	}
	return data, Explain(path, err)
}
