package scenario

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// readBody loads a body from a path, a built-in's name, or a map that is one.
func (l *loader) readBody(node *yamlfile.Node) (*bodies.Body, error) {
	options := bodies.Options{KeyAliases: l.options.Profile.KeyAliases, ValueAliases: l.options.Profile.ValueAliases}
	fsys, name := l.source(node, bodies.BuiltIn)
	body, err := bodies.Load(fsys, name, options)
	return body, l.withLine(node, err)
}

// readWorld loads a world from a path, a built-in's name, or a map that is one.
func (l *loader) readWorld(node *yamlfile.Node) (*physics.World, error) {
	world, err := worlds.Load(l.source(node, worlds.BuiltIn))
	return world, l.withLine(node, err)
}

// source finds the text of a body or a world that the scenario holds or names.
func (l *loader) source(node *yamlfile.Node, builtIn func(string) ([]byte, bool)) (fs.FS, string) {
	if node.Kind != yamlfile.Map {
		return l.locate(node, builtIn)
	}
	// The blank lines make its mistakes point at this line.
	text := strings.Repeat("\n", node.Line-1) + node.Flow()
	return overlay{l.options.FS, l.File, []byte(text)}, l.File
}

// withLine gives node's line to an error that has none.
func (l *loader) withLine(node *yamlfile.Node, err error) error {
	if _, hasLine := errors.AsType[yamlfile.Problem](err); err != nil && !hasLine {
		node.Errorf("%v", err)
		return l.Err()
	}
	return err
}

// locate finds a file that the scenario names: beside it, or else built in.
func (l *loader) locate(node *yamlfile.Node, builtIn func(string) ([]byte, bool)) (fs.FS, string) {
	name := node.Path()
	if _, isBuiltIn := builtIn(node.Str()); isBuiltIn && !l.isOtherFile(name) {
		return nil, node.Str()
	}
	return l.options.FS, name
}

func (s *Scenario) isOtherFile(name string) bool {
	if s.options.FS == nil || name == path.Clean(s.File) {
		return false
	}
	info, err := fs.Stat(s.options.FS, name)
	return err == nil && !info.IsDir()
}

// overlay is a file system with one file's text replaced.
type overlay struct {
	base fs.FS
	name string
	data []byte
}

func (o overlay) Open(name string) (fs.File, error) {
	switch {
	case path.Clean(name) == path.Clean(o.name):
		return textFile{Reader: bytes.NewReader(o.data)}, nil
	case o.base == nil:
		return nil, fs.ErrNotExist
	}
	return o.base.Open(name)
}

// textFile is a file that can only be read.
type textFile struct{ *bytes.Reader }

func (textFile) Stat() (fs.FileInfo, error) { return nil, fs.ErrInvalid }
func (textFile) Close() error               { return nil }
