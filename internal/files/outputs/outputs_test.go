package outputs

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var notes = &Kind{Name: "a note", Matches: func(content io.Reader) bool {
	text, _ := io.ReadAll(content)
	return strings.HasPrefix(string(text), "note")
}}

// claimed returns a claim on a path that holds earlier.
func claimed(t *testing.T, earlier string) (*File, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	put(t, path, earlier)
	file, err := Claim(path, notes)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(file.Close)
	return file, path
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q, error %v; want %q", got, err, want)
	}
}

func TestAGrowingFileReplacesTheEarlierOneWhenPublished(t *testing.T) {
	file, path := claimed(t, "note 1")
	for _, step := range []struct {
		text   string
		finish func() error
		want   string
	}{
		{"", file.Publish, "note 1"}, {"note", file.Flush, "note 1"}, {" 2", file.Publish, "note 2"}, {"2", file.Flush, "note 22"},
	} {
		if step.text != "" {
			_, _ = io.WriteString(file, step.text) // finish repeats any error
		}
		if err := step.finish(); err != nil {
			t.Fatal(err)
		}
		wantContent(t, path, step.want)
	}
	put(t, path, "the user's own")
	if _, err := io.WriteString(file, "2"); err == nil {
		t.Error("it wrote into another program's file")
	}
	wantContent(t, path, "the user's own")
}

func TestAFileThatAppearsDuringTheRunIsKept(t *testing.T) {
	file, path := claimed(t, "")
	put(t, path, "the user's own")
	if file.Save([]byte("note")) == nil {
		t.Error("Save did not fail")
	}
	file.Remove()
	file.Close()
	wantContent(t, path, "the user's own")
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("it left %v", left)
	}
}

func TestAFileThatWasReadIsRefusedEvenIfEmpty(t *testing.T) {
	defer ForgetInputs()
	folder := t.TempDir()
	path := filepath.Join(folder, "base")
	put(t, path, "")
	read, err := ProtectingFS{os.DirFS(folder)}.Open("base")
	if err != nil {
		t.Fatal(err)
	}
	read.Close()
	if _, err := Claim(path, notes); err == nil || !strings.Contains(err.Error(), "is an input") {
		t.Errorf("the error is %v", err)
	}
}
