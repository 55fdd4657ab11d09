package run

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/run/hostproc"
	"github.com/isaac-tools/isaac-sim/sim"
)

// teleopPlaceholder is how the host suite runs --teleop-cmd.
const teleopPlaceholder = "{teleop_cmd}"

// placeholders tells programs where the robots are, in their arguments and in
// ISAAC_SIM_* variables.
type placeholders struct {
	Commands
	robots []sim.Config
	ready  *fleet.Ready
	folder string // for files that programs are pointed at; made when first needed
}

// CheckHostCommand fails for a program that is not there, or a misspelt
// placeholder. Any other name in braces may be the program's own, as in awk's
// {print}, and so is only warned of.
func CheckHostCommand(words []string) (warnings []string, err error) {
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, fmt.Errorf("the host command %s: %w", words[0], userfiles.Cause(errors.Unwrap(err)))
	}
	var unknown []string
	for _, name := range scenario.PlaceholdersIn(words) {
		// The flag and the ready file's key make {broker} a natural guess.
		closest, ok := suggest.Closest(strings.Replace(name, "broker", "mqtt", 1), scenario.Placeholders)
		if ok && closest != name {
			return nil, fmt.Errorf("the host command has {%s}, which is no placeholder; did you mean {%s}?", name, closest)
		} else if !ok {
			unknown = append(unknown, name)
		}
	}
	if unknown == nil {
		return nil, nil
	}
	return []string{fmt.Sprintf("the host command keeps %s as written, since the only placeholders are %s",
		inBraces(unknown), inBraces(scenario.Placeholders))}, nil
}

// inBraces lists each name once, in order.
func inBraces(names []string) string {
	return "{" + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "}, {") + "}"
}

// addPaths adds the placeholders that are paths of files.
func (p *placeholders) addPaths(values map[string]string, robot int) error {
	ready, err := json.Marshal(p.ready)
	if err == nil {
		values["ready"], err = p.file("ready.json", ready)
	}
	if body := p.robots[robot].Body; err == nil && body.BaseBuiltIn {
		text, _ := bodies.BuiltIn(body.BaseFile)
		values["body"], err = p.file(body.BaseFile, text)
	} else if err == nil {
		values["body"], err = filepath.Abs(body.BaseFile)
	}
	if err == nil && p.ProfileFile != "" {
		values["profile"], err = filepath.Abs(p.ProfileFile)
	}
	return err
}

func (p *placeholders) file(name string, data []byte) (path string, err error) {
	if p.folder == "" {
		// The name's length is fixed, since it shifts a program's stack and heap.
		folder := filepath.Join(os.TempDir(), "isaac-sim-test-"+rand.Text()[:12])
		if err := os.Mkdir(folder, 0o700); err != nil {
			return "", err
		}
		p.folder = folder
	}
	path = filepath.Join(p.folder, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, os.WriteFile(path, data, 0o600)
}

func (p *placeholders) close() {
	if p.folder != "" {
		_ = os.RemoveAll(p.folder) // it is in the temporary folder
	}
}

// fill returns the words to run for a robot, and the variables to add.
func (p *placeholders) fill(command scenario.Command, robot int) (words, env []string, err error) {
	values, env := p.ready.Placeholders(robot)
	if err := p.addPaths(values, robot); err != nil {
		return nil, nil, err
	}
	for _, word := range command.Words {
		if command.Shell && word == teleopPlaceholder {
			word = p.Teleop
		}
		words = append(words, scenario.Placeholder.ReplaceAllStringFunc(word, func(match string) string {
			name := strings.Trim(match, "{}")
			value, known := values[name]
			switch {
			case known && command.Shell:
				return hostproc.Quote(value)
			case known:
				return value
			case slices.Contains(scenario.Placeholders, name):
				err = fmt.Errorf("%s has no value in this run; give the flag of that transport", match)
			}
			return match
		}))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		env = append(env, "ISAAC_SIM_"+strings.ToUpper(name)+"="+values[name])
	}
	if command.Shell {
		words = hostproc.Shell(words[0])
	}
	return words, env, err
}
