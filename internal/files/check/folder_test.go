package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const scenarioText = "body: isaac.yaml\nsteps: [wait: 1s]\n"

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func link(t *testing.T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Skip("links cannot be made here:", err)
	}
}

func TestNoScenarioInAFolderIsTakenForAnotherKind(t *testing.T) {
	padding := strings.Repeat(" ", 1<<20)
	for _, test := range []struct {
		name, text string
		want       Kind
	}{
		{"upper.YML", scenarioText, Scenario},
		{"upper.JSON", `{"steps": []}`, Scenario},
		{"unindented.yaml", "body:\nextends: isaac.yaml\nsteps: [wait: 1s]", Scenario},
		{"unindented-boards.yaml", "body:\nboards: [{id: a}]\nduration: 1s", Scenario},
		{"no-body-key.yaml", "extends: isaac.yaml\nsim: {}\nstpes: [wait: 1s]", Scenario},
		{"extends.yaml", "extends: other.yaml\nduration: 5s", Scenario},
		{"like-a-world.yaml", "start: boot\nactions: [wait: 1s]", Scenario},
		{"documents.yaml", "extends: isaac.yaml\n---\n" + scenarioText, Unknown},
		{"nested.yaml", "scenario: {body: isaac, steps: []}", Unknown},
		{"comma.json", `{"body": "isaac" "steps": []}`, Unknown},
		{"cut.json", `{"name": "a`, Unknown},
		{"repeated.json", `{"steps": [], "steps": []}`, Scenario},
		{"misspelt.json", `{"Body": "isaac", "setps": []}`, Scenario},
		{"unindented.json", `{"extends": "isaac", "sim": {}, "steps": []}`, Scenario},
		{"timed.json", `{"duration": "1s", "count": 2}`, Scenario},
		{"list.json", `[{"body": "isaac", "steps": []}]`, Scenario},
		{"large.json", `{"steps": [` + padding + `]}`, Scenario},

		{"body.yaml", "extends: isaac.yaml", Body},
		{"own-keys.yaml", "boards: [{id: a}]\nthresholds: {heat: 5}", Body},
		{"body.json", `{"boards": [{"id": "a"}]}`, Body},
		{"world.yaml", "walls: []\nstart: {}", World},
		{"world.json", `{"walls": []}`, World},
		{"profile.json", `{"stream_hz": 25}`, Profile},
		{"package.json", `{"name": "host", "type": "module", "types": "a.d.ts", "scripts": {}}`, Foreign},
		{"tsconfig.json", `{"extends": "../tsconfig.json"}`, Foreign},
		{"skill.json", `{"name": "wander", "rules": []}`, Foreign},
		{"load.json", `{"format": 1, "seconds": 2, "robots": 3, "counters": {}, "thresholds": []}`, Foreign},
		{"large-report.json", `{"scenarios": [` + padding + `]}`, Foreign},
		{"redirected.json", "", Foreign},
	} {
		path := filepath.Join(t.TempDir(), test.name)
		write(t, path, test.text)
		var want []File
		if test.want != Foreign {
			want = []File{{path, test.want}}
		}
		if got, err := FilesIn(filepath.Dir(path), ""); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, error %v; want %v", test.name, got, err, want)
		}
	}
}

func TestLinkedFoldersAreEnteredOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "suite/a.yaml", scenarioText)
	write(t, "common/b.yaml", scenarioText)
	link(t, "../common", "suite/linked")
	link(t, "../common", "suite/twice")
	link(t, "../suite", "common/loop")
	want := []File{{filepath.Join("suite", "a.yaml"), Scenario}, {filepath.Join("suite", "linked", "b.yaml"), Scenario}}
	if got, err := FilesIn("suite", ""); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, error %v", got, err)
	}
}

func TestEveryLinkThatLeadsNowhereIsReported(t *testing.T) {
	t.Chdir(t.TempDir())
	links := map[string]string{"file.yaml": "absent.yaml", "folder": "absent", "circle": "circle"}
	for name, target := range links {
		link(t, target, name)
	}
	_, err := FilesIn(".", "")
	for name := range links {
		if !strings.Contains(fmt.Sprint(err), name+": this link cannot be followed") {
			t.Errorf("%s is not in the error %v", name, err)
		}
	}
}
