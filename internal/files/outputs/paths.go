package outputs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Stdout is the path that stands for the standard output.
const Stdout = "-"

// descriptorPath matches the names of files that the process was given open.
var descriptorPath = regexp.MustCompile(`^/dev/(stdout|stderr|fd/\d+)$|^/proc/[^/]+/fd/\d+$`)

// resolve returns an absolute path with no symbolic link in it. Its last
// elements, and the target of a link, need not exist yet. A link to a
// descriptor is followed no further than that.
func resolve(path string) (string, error) {
	const maxLinks = 40
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return followLinks(path, maxLinks)
	}
	// Joining would take "link/.." for the folder that holds the link.
	working, err := os.Getwd()
	if err != nil || filepath.VolumeName(path) != "" || os.IsPathSeparator(path[0]) {
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
		return followLinks(path, maxLinks)
	}
	return followLinks(working+string(filepath.Separator)+path, maxLinks)
}

func followLinks(path string, linksLeft int) (string, error) {
	folder, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	if folder == "" || name == "" {
		return filepath.Clean(path), nil
	}
	folder, err := followLinks(folder, linksLeft)
	if err != nil {
		return "", err
	}
	path = filepath.Join(folder, name)
	switch link, err := os.Readlink(path); {
	case err != nil || descriptorPath.MatchString(path):
		return path, nil
	case linksLeft == 0:
		return "", errors.New("too many levels of symbolic links")
	case filepath.IsAbs(link):
		return followLinks(link, linksLeft-1)
	default:
		return followLinks(folder+string(filepath.Separator)+link, linksLeft-1)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// standardStream returns stdout or stderr if it is that file, and otherwise nil.
func standardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(open, info) {
			return stream
		}
	}
	return nil
}

// isStream reports whether path is written directly, and not replaced.
func isStream(path string) bool {
	if path == Stdout {
		return true
	}
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	target, _ := resolve(path)
	return info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 || descriptorPath.MatchString(target)
}

// openStream returns nil if path is not a stream. For a FIFO it waits for a reader,
// as a shell does.
func openStream(path string, kind *Kind) (*os.File, error) {
	if !isStream(path) {
		return nil, nil
	}
	info, err := os.Stat(path)
	if path == Stdout {
		info, err = os.Stdout.Stat()
	}
	if err != nil {
		return nil, explain(path, err)
	}
	if null, err := os.Stat(os.DevNull); info.Mode()&fs.ModeCharDevice != 0 && !kind.Text && (err != nil || !os.SameFile(info, null)) {
		// It may be the serial port of a real robot.
		return nil, fmt.Errorf("%s is a terminal or a device, which cannot take %s; give another path", path, kind.Name)
	}
	if stream := standardStream(info); stream != nil {
		return stream, nil // opening it again would write over what has been printed
	}
	if info.Mode().IsRegular() && isInput(info) {
		return nil, inputError(path)
	}
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return stream, explain(path, err)
}
