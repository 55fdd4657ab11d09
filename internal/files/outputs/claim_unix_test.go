//go:build unix

package outputs

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, path string, kind *Kind, want string) {
	t.Helper()
	file, err := Claim(path, kind)
	if file.Close(); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: the error is %v, want %s", path, err, want)
	}
}

func TestARefusalNamesThePathAndTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "foreign", "the user's own")
	put(t, "read-only", "note")
	check(t, os.Chmod("read-only", 0o400))
	check(t, os.Mkdir("folder", 0o700))
	check(t, os.Symlink("loop", "loop"))
	check(t, os.Symlink("taken", "link"))
	defer transporttest.Must(Claim("taken", notes))(t).Close()
	for path, want := range map[string]string{
		"foreign": "is not a note that isaac-sim wrote", "read-only": "is read-only", "folder": "is a folder", "new/": "names a folder",
		"loop": "too many levels", "link": "is named for two outputs", "taken/inner": "lies inside",
	} {
		wantRefusal(t, path, notes, want)
	}
	wantContent(t, "foreign", "the user's own")
}

func TestAPrivateKindReplacesNoFileThatOthersCanRead(t *testing.T) {
	private, path := *notes, filepath.Join(t.TempDir(), "out")
	private.Private = true
	file := transporttest.Must(Claim(path, &private))(t)
	check(t, file.Save([]byte("note")))
	file.Close()
	if mode := transporttest.Must(os.Stat(path))(t).Mode(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
	check(t, os.Chmod(path, 0o644))
	wantRefusal(t, path, &private, "has mode 0644")
}

func TestAnotherRunsLockKeepsThisOneOut(t *testing.T) {
	t.Chdir(t.TempDir())
	otherRun := flock.New(".out.lock")
	check(t, otherRun.Lock())
	wantRefusal(t, "out", notes, "in use by another running isaac-sim")
	check(t, otherRun.Close())
	transporttest.Must(Claim("out", notes))(t).Close()
	if left, _ := os.ReadDir("."); len(left) != 0 {
		t.Errorf("it left %v", left)
	}
}

func TestALinkIsFollowedAndKept(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Symlink("new/target", "link"))
	file := transporttest.Must(Claim("link", notes))(t)
	defer file.Close()
	check(t, file.Save([]byte("note")))
	wantContent(t, "new/target", "note")
	transporttest.Must(os.Readlink("link"))(t)
}

func TestAFIFOIsWrittenDirectly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	check(t, syscall.Mkfifo(path, 0o600))
	reader := transporttest.Must(os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0))(t)
	defer reader.Close()
	file := transporttest.Must(Claim(path, notes))(t)
	defer file.Close()
	if file.CanSeek() {
		t.Error("CanSeek is true")
	}
	check(t, file.Save([]byte("note")))
	if got, err := io.ReadAll(reader); err != nil || string(got) != "note" {
		t.Errorf("read %q, error %v", got, err)
	}
}

func TestAFolderThatWasMadeStaysOnlyIfUsed(t *testing.T) {
	for _, used := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "notes")
		folder := transporttest.Must(ClaimFolder(path, notes))(t)
		file := transporttest.Must(Claim(filepath.Join(path, "out"), notes))(t)
		if used {
			check(t, file.Save([]byte("note")))
		}
		file.Close()
		folder.Close()
		if left, err := os.ReadDir(path); (err == nil) != used || len(left) > 1 {
			t.Errorf("used is %v, and it left %v, error %v", used, left, err)
		}
	}
}

func TestAWithdrawnResultIsKeptUntilTheNextIsSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	put(t, path, "note: passed")
	var kept string
	for _, notice := range []string{"note: " + NoticeMark + "once", "note: " + NoticeMark + "twice"} {
		kept = transporttest.Must(Withdraw(path, notes, []byte(notice)))(t)
		wantContent(t, path, notice)
		wantContent(t, kept, "note: passed")
	}
	file := transporttest.Must(Claim(path, notes))(t)
	check(t, file.Save([]byte("note: failed")))
	file.Close()
	if _, err := os.Stat(kept); err == nil {
		t.Error("the earlier result is still kept")
	}
	transporttest.Must(Withdraw(path, notes, []byte("note: "+NoticeMark+"too late")))(t)
	wantContent(t, path, "note: failed")
}
