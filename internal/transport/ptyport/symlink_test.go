//go:build linux

package ptyport

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func expectEntries(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s holds %q, want %q", folder, got, want)
	}
}

func useRuntimeFolder(t *testing.T) string {
	t.Helper()
	base := t.TempDir()
	t.Setenv("XDG_RUNTIME_DIR", base)
	return base
}

func TestThePrivateFolderComesAndGoes(t *testing.T) {
	base := useRuntimeFolder(t)
	hub := newTestHub(t)
	expectEntries(t, base)
	port, err := hub.NewPort("isaac-0", "")
	check(t, err)
	folder := filepath.Dir(port.Path())
	expectEntries(t, base, filepath.Base(folder))
	expectEntries(t, folder, "isaac-0")
	info, err := os.Stat(folder)
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the folder's mode is %v", info.Mode())
	}
	_, err = hub.NewPort("isaac-0", "")
	expectError(t, err, port.Path(), "another robot")
	for _, name := range []string{"", ".", "..", "../up", "a/b"} {
		_, err = hub.NewPort(name, "")
		expectError(t, err, "cannot be the name of a file")
	}
	check(t, hub.Close())
	expectEntries(t, base)
}

func TestAnUnusableRuntimeFolderGivesWayToTheTemporaryOne(t *testing.T) {
	base := t.TempDir()
	t.Setenv("XDG_RUNTIME_DIR", filepath.Join(base, "missing"))
	t.Setenv("TMPDIR", base)
	port, err := newTestHub(t).NewPort("robot", "")
	check(t, err)
	expectEntries(t, base, filepath.Base(filepath.Dir(port.Path())))
}

func TestOnlyACrashedSimulatorsFolderIsSwept(t *testing.T) {
	base := useRuntimeFolder(t)
	link, kill := startChild(t, "simulator", "")
	newTestHub(t)
	if !exists(link) {
		t.Fatal("a running simulator lost its link")
	}
	kill()
	newTestHub(t)
	expectEntries(t, base)
}

func TestSweepingSparesOtherFiles(t *testing.T) {
	folder := filepath.Join(useRuntimeFolder(t), privatePrefix+"1")
	check(t, os.Mkdir(folder, 0o700))
	check(t, os.WriteFile(filepath.Join(folder, "notes"), nil, 0o600))
	check(t, os.Symlink("/dev/pts/999999", filepath.Join(folder, "robot")))
	newTestHub(t)
	expectEntries(t, folder, "notes")
}

func TestAChosenLinkAndItsFoldersComeAndGo(t *testing.T) {
	base := t.TempDir()
	t.Chdir(base)
	hub := newTestHub(t)
	port, err := hub.NewPort("robot", "ports/usb/tty")
	check(t, err)
	if want := filepath.Join(base, "ports/usb/tty"); port.Path() != want {
		t.Errorf("the path is %s, want %s", port.Path(), want)
	}
	check(t, openRaw(t, port.Path()).Close())
	check(t, port.Close())
	_, err = hub.NewPort("successor", port.Path())
	check(t, err)
	check(t, hub.Close())
	expectEntries(t, base)
}

func TestALinkNeverReplacesAnotherFile(t *testing.T) {
	for cause, create := range map[string]func(string) error{
		"a regular file":      func(path string) error { return os.WriteFile(path, nil, 0o600) },
		"a folder":            func(path string) error { return os.Mkdir(path, 0o700) },
		"special file":        func(path string) error { return unix.Mkfifo(path, 0o600) },
		"a link to /dev/null": func(path string) error { return os.Symlink("/dev/null", path) },
		"a link to nowhere":   func(path string) error { return os.Symlink("nowhere", path) },
	} {
		t.Run(cause, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "tty")
			check(t, create(path))
			hub := newTestHub(t)
			_, err := hub.NewPort("robot", path)
			expectError(t, err, path, cause)
			check(t, hub.Close())
			expectEntries(t, filepath.Dir(path), "tty")
		})
	}
}

func TestCloseSparesAFileThatTookTheLinksPlace(t *testing.T) {
	r := startRobot(t)
	check(t, os.Remove(r.port.Path()))
	check(t, os.WriteFile(r.port.Path(), nil, 0o600))
	check(t, r.port.Close())
	expectEntries(t, filepath.Dir(r.port.Path()), "tty")
}

func TestALinkIsTakenOverOnlyFromADeadSimulator(t *testing.T) {
	path, kill := startChild(t, "simulator", filepath.Join(t.TempDir(), "tty"))
	hub := newTestHub(t, settleSoon)
	_, err := hub.NewPort("robot", path)
	expectError(t, err, path, "another running isaac-sim")
	kill()

	// Make sure that the stale link leads to a terminal that is in use again.
	bystander, err := hub.NewPort("bystander", "")
	check(t, err)
	check(t, os.Remove(path))
	check(t, os.Symlink(bystander.symlink.target, path))

	port, err := hub.NewPort("robot", path)
	check(t, err)
	port.Start(&fakeRobot{port: port})
	openRaw(t, path).expect(t, hello)
	check(t, port.Close())
	expectEntries(t, filepath.Dir(path))
}

func TestAnUnpluggedPortKeepsItsClaim(t *testing.T) {
	r := startRobot(t)
	r.hangup()
	r.waitForLink(t, false)
	_, err := newTestHub(t).NewPort("rival", r.port.Path())
	expectError(t, err, "another running isaac-sim")
}
