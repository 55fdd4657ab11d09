package statedir

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

const secret = "hunter22"

// full is what testdata/format-1 holds for each of its robots.
var full = boards.Memory{
	Key: bytes.Repeat([]byte{0x11}, 32), RobotID: bytes.Repeat([]byte{0x22}, 32),
	Calibration: []byte("\xA1\x63imu\xA0"), Config: []byte("\xA1\x63psk\x68" + secret), Skill: []byte(`{"rules": []}`),
}

// numbered is a memory whose skill counts its saves.
func numbered(n int) boards.Memory {
	return boards.Memory{Key: full.Key, Skill: []byte(strconv.Itoa(n))}
}

func open(t testing.TB, path string) *Dir {
	t.Helper()
	d := transporttest.Must(Open(path))(t)
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func saveAndWait(d *Dir, robot string, memory boards.Memory) error {
	result := make(chan error) // a done call on this goroutine would hang
	d.Save(robot, memory, func(err error) { result <- err })
	return <-result
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantMemory(t *testing.T, d *Dir, robot string, want boards.Memory) {
	t.Helper()
	if diff := cmp.Diff(want, transporttest.Must(d.Load(robot))(t)); diff != "" {
		t.Errorf("%q: %s", robot, diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
		t.Errorf("got error %v, want %q and no secret", err, want)
	}
}

func list(t *testing.T, path string) (names []string) {
	for _, entry := range transporttest.Must(os.ReadDir(path))(t) {
		names = append(names, entry.Name())
	}
	return names
}

func TestMemoryOutlivesTheDirAndIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "state")
	d := open(t, path)
	wantMemory(t, d, "isaac-0", boards.Memory{})
	succeed(t, saveAndWait(d, "isaac-0", full))
	_, err := Open(path)
	wantError(t, err, "another running isaac-sim")
	succeed(t, d.Close())
	if err := saveAndWait(d, "isaac-0", numbered(1)); !errors.Is(err, errClosed) {
		t.Errorf("a save after Close gave %v", err)
	}
	succeed(t, os.WriteFile(filepath.Join(path, "robot-x.state"+temporarySuffix), nil, 0o600))
	wantMemory(t, open(t, path), "isaac-0", full)
	names := list(t, path)
	if !slices.Equal(names, []string{formatFile, lockFile, "robot-isaac-0.state"}) {
		t.Errorf("the folder holds %q", names)
	}
	for _, name := range append(names, ".") {
		if mode := transporttest.Must(os.Stat(filepath.Join(path, name)))(t).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", name, mode)
		}
	}
}

// The fixture stands for users' folders, so it is never written again.
func TestFormat1CanAlwaysBeOpened(t *testing.T) {
	path := t.TempDir()
	succeed(t, os.CopyFS(path, os.DirFS("testdata/format-1")))
	d := open(t, path)
	wantMemory(t, d, "isaac-0", full)
	wantMemory(t, d, "Zoë's rover-1", full)
}

func TestOtherFoldersAreRefusedAndLeftAlone(t *testing.T) {
	for want, file := range map[string][2]string{
		`not a state folder: it holds "notes.txt"`: {"notes.txt", ""},
		"has state format 2":                       {formatFile, "isaac-sim state, format 2\r\n"},
		formatFile + " is damaged":                 {formatFile, ""},
	} {
		path := t.TempDir()
		succeed(t, os.WriteFile(filepath.Join(path, file[0]), []byte(file[1]), 0o600))
		_, err := Open(path)
		wantError(t, err, want)
		if len(list(t, path)) != 1 {
			t.Errorf("%s: the folder now holds %q", want, list(t, path))
		}
	}
}

func TestDamageIsNeverANewIdentity(t *testing.T) {
	const name = "robot-isaac-0.state"
	d := open(t, t.TempDir())
	sealed := func(data []byte, err error) []byte {
		sum := sha256.Sum256(transporttest.Must(data, err)(t))
		return append(data, sum[:]...)
	}
	good := transporttest.Must(encodeFile(name, full))(t)
	files := [][]byte{
		append(slices.Clone(good), '\n'),
		transporttest.Must(encodeFile("robot-isaac-1.state", full))(t),
		sealed(cbor.Marshal(secret)),
		sealed(cbor.Marshal(content{File: name, Key: make([]byte, 32)})),
		sealed(cbor.Marshal(content{File: name, RobotID: []byte{1}})),
		sealed(cbor.Marshal(content{File: name, Calibration: []byte{1}})),
		sealed(cbor.Marshal(content{File: name, Config: full.Config[:10]})),
	}
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 1
		files = append(files, good[:i], flipped)
	}
	path := filepath.Join(d.path, name)
	for _, file := range files {
		succeed(t, os.WriteFile(path, file, 0o600))
		_, err := d.Load("isaac-0")
		wantError(t, err, path+" is damaged")
	}
	succeed(t, os.Remove(path))
	if os.Symlink("gone", path) == nil {
		_, err := d.Load("isaac-0")
		wantError(t, err, path)
	}
}

func TestWhatCouldNotBeLoadedIsNotSaved(t *testing.T) {
	d := open(t, t.TempDir())
	wantError(t, saveAndWait(d, "isaac-0", boards.Memory{Key: []byte(secret)}), "not a secp256k1 key")
	wantMemory(t, d, "isaac-0", boards.Memory{})
}

func TestEveryNameHasAFileOfItsOwn(t *testing.T) {
	long := strings.Repeat("é", 300)
	robots := []string{"", ".", "..", "../x", `a\b`, "a/b", "a_b", "A_b", "nul", "é", "e\u0301", "\xFF", "\xFE", "a" + long, "b" + long}
	d := open(t, t.TempDir())
	folded := map[string]bool{}
	for i, robot := range robots {
		succeed(t, saveAndWait(d, robot, numbered(i)))
		folded[strings.ToUpper(fileName(robot))] = true
	}
	for i, robot := range robots {
		wantMemory(t, d, robot, numbered(i))
	}
	if len(folded) != len(robots) || len(list(t, d.path)) != len(robots)+2 {
		t.Errorf("the folder holds %q", list(t, d.path))
	}
}

func TestCloseFinishesEverySaveInOrder(t *testing.T) {
	const robots, saves = 20, 50
	d := open(t, t.TempDir())
	var answered [robots]int
	for n := range saves {
		for robot := range robots {
			d.Save(strconv.Itoa(robot), numbered(n), func(err error) {
				if err != nil || answered[robot] != n {
					t.Errorf("robot %d: save %d came after %d others, with error %v", robot, n, answered[robot], err)
				}
				answered[robot]++
			})
		}
	}
	succeed(t, d.Close())
	d = open(t, d.path)
	for robot, count := range answered {
		wantMemory(t, d, strconv.Itoa(robot), numbered(saves-1))
		if count != saves {
			t.Errorf("robot %d had %d answers", robot, count)
		}
	}
}

func BenchmarkFirstBootOf2000(b *testing.B) {
	for b.Loop() {
		d := open(b, b.TempDir())
		for robot := range 2000 {
			d.Save(fmt.Sprint("isaac-", robot), full, func(err error) {
				if err != nil {
					b.Error(err)
				}
			})
		}
		succeed(b, d.Close())
	}
}
