package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/files/check"
	"github.com/isaac-tools/isaac-sim/worlds"
)

const root = "../../../"

func read(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func TestTheReferenceIsCurrent(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(read(t, root+pagePath), want) {
		t.Errorf("%s is stale; run `go run ./internal/dev/reference` in the repository's root", pagePath)
	}
}

func TestThePartsPageIsCurrent(t *testing.T) {
	if !bytes.Equal(read(t, root+partsPath), generateParts()) {
		t.Errorf("%s is stale; run `go run ./internal/dev/reference` in the repository's root", partsPath)
	}
}

var yamlBlock = regexp.MustCompile("(?ms)^```yaml\n(.*?)^```")

func TestTheYAMLInTheDocsWorks(t *testing.T) {
	pages, _ := filepath.Glob(root + "docs/*.md") // only a bad pattern fails
	played := 0
	for _, page := range append(pages, root+"README.md") {
		text := read(t, page)
		for _, at := range yamlBlock.FindAllSubmatchIndex(text, -1) {
			block := text[at[2]:at[3]]
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(page), 1+bytes.Count(text[:at[0]], []byte("\n"))), func(t *testing.T) {
				file := filepath.Join(t.TempDir(), "block.yaml")
				if err := os.WriteFile(file, block, 0o600); err != nil {
					t.Fatal(err)
				}
				switch check.KindOf(file) {
				case check.Body:
					simtest.Body(t, string(block))
				case check.Profile:
					simtest.Profile(t, string(block))
				case check.Scenario:
					if tryScenario(t, block) {
						played++
					}
				default:
					if _, err := worlds.Load(os.DirFS(filepath.Dir(file)), filepath.Base(file)); err != nil {
						t.Errorf("this is no body, profile, scenario or world; fence a fragment, or another tool's file, as ```yml\n%v", err)
					}
				}
			})
		}
	}
	if played == 0 {
		t.Error("no scenario was played")
	}
}

// tryScenario loads a scenario, and plays it unless it is for an outside host.
func tryScenario(t *testing.T, text []byte) (played bool) {
	s, err := scenario.Load("block.yaml", text, scenario.Options{})
	if err != nil {
		_, withCommand := scenario.Load("block.yaml", text, scenario.Options{Host: scenario.HostCommand})
		if _, withAnyHost := scenario.Load("block.yaml", text, scenario.Options{Host: scenario.AnyHost}); withCommand != nil && withAnyHost != nil {
			t.Errorf("%v\nand with a host program: %v\nfence a fragment as ```yml", err, withCommand)
		}
		return false
	}
	var shell noPrograms
	result, err := s.Simulate(s.Plan(max(s.Seed, 1)), scenario.Simulation{Outside: &shell})
	if err != nil {
		t.Fatal(err)
	}
	if !shell.wanted && result.Status != scenario.Passed {
		t.Errorf("%s: %v%s", result.Status, result.Failure, result.Reason)
	}
	return !shell.wanted
}

// noPrograms ends a scenario at its first exec, which is for the reader's own host.
type noPrograms struct {
	scenario.Outside
	wanted bool
}

func (n *noPrograms) Exec(scenario.Command, int, time.Duration) scenario.Job {
	n.wanted = true
	return func() (bool, error) { return true, errors.ErrUnsupported }
}
