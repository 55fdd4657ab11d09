package testrun

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/files/check"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Source is the text of a scenario.
type Source struct {
	// Path is as the user would type it to run this scenario alone.
	Path    string
	Text    []byte
	BuiltIn bool
	// Gate makes later scenarios wait for this one. If it fails with no HELLO
	// acknowledged, they are skipped, and do not each wait for the host in vain.
	Gate bool
	// KnownValid marks a scenario that is free of mistakes. If it does not load, it
	// does not suit the body, the profile or the host, and so is skipped.
	KnownValid bool
}

// Read returns a scenario file or, if there is none, the built-in of that name.
func Read(path string) (Source, error) {
	text, err := userfiles.Read(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return Source{Path: path, Text: text}, err
	}
	if text, ok := scenarios.BuiltIn(path); ok {
		return Source{Path: path, Text: text, BuiltIn: true}, nil
	}
	candidates, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
	if closest, ok := suggest.Closest(path, append(candidates, scenarios.BuiltInNames()...)); ok {
		return Source{}, fmt.Errorf("%w; did you mean %q?", err, closest)
	}
	return Source{}, err
}

// Find reads scenario files, and those in folders and below. In a folder,
// hidden names and files of other kinds, such as bodies, are passed over.
func Find(paths []string) (sources []Source, err error) {
	for _, path := range paths {
		files := []string{path}
		if check.IsFolder(path) {
			if files, err = scenariosIn(path); err != nil {
				return nil, err
			}
		}
		for _, file := range files {
			source, err := Read(file)
			if err != nil {
				return nil, err
			}
			sources = append(sources, source)
		}
	}
	return sources, nil
}

func scenariosIn(folder string) (paths []string, err error) {
	files, err := check.FilesIn(folder, DefaultFailureFolder)
	for _, file := range files {
		// One that cannot be told apart may be a broken scenario, which must not pass unseen.
		if file.Kind == check.Scenario || file.Kind == check.Unknown || file.Kind == check.Empty {
			paths = append(paths, file.Path)
		}
	}
	if err == nil && paths == nil {
		err = fmt.Errorf("%s holds no scenario", folder)
	}
	return paths, err
}

// Loaded is a scenario that has been loaded, with the transports that it will run on.
type Loaded struct {
	*scenario.Scenario
	Source     Source
	Transports fleet.Transports
	// Skip, if set, is why the scenario is not played. It then has no robots.
	Skip string
}

// Load parses a scenario. With an outside host, its robots get every transport that
// is named by flags, by the file or by a placeholder in hostCommand.
func Load(source Source, options scenario.Options, flags fleet.Transports, hostCommand []string) (loaded Loaded, err error) {
	loaded.Source = source
	if !source.BuiltIn {
		options.FS = userfiles.FS
	}
	if options.Host != scenario.BuiltInHost {
		options.Links = func(named []string) []sim.Link {
			loaded.Transports = flags.With(append(named, scenario.PlaceholdersIn(hostCommand)...)...)
			return loaded.Transports.Links()
		}
	}
	if source.Path == "" {
		loaded.Scenario, err = scenario.Unscripted(options)
		return loaded, err
	}
	loaded.Scenario, err = scenario.Load(filepath.ToSlash(source.Path), source.Text, options)
	return loaded, err
}

// SkipIfUnfit turns Load's error into a scenario that is skipped, if the scenario
// is only for another kind of board. Any other error is returned.
func SkipIfUnfit(loaded Loaded, err error) (Loaded, error) {
	unmet, isUnmet := errors.AsType[scenario.Unmet](err)
	problem, isProblem := errors.AsType[yamlfile.Problem](err)
	source := loaded.Source
	if !isUnmet && (!isProblem || !source.KnownValid) {
		return loaded, err
	}
	name := new(yamlfile.Reader).Parse(source.Path, source.Text).Get("name").Str()
	loaded.Scenario = &scenario.Scenario{Name: cmp.Or(name, yamlfile.Stem(source.Path)), File: source.Path, Runs: 1}
	loaded.Skip = cmp.Or(unmet.Text, problem.Text)
	if unmet.Allowance != "" {
		loaded.Skip += "; pass --allow " + unmet.Allowance
	}
	return loaded, nil
}
