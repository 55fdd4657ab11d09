package pathlock

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestALockHasOneHolderAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	if _, err := Try(path, os.O_RDONLY); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("without O_CREATE, a missing file gave %v", err)
	}
	for range 2 {
		lock, err := Try(path, os.O_CREATE)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Try(path, os.O_CREATE); !errors.Is(err, ErrLocked) {
			t.Errorf("a second holder got %v, want ErrLocked", err)
		}
		if err := lock.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
