package fleet

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestRunsThatComeAndGoNeverShareAReadyFile(t *testing.T) {
	folder := t.TempDir()
	var holders, claims atomic.Int32
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 2000 {
				file, err := ClaimReadyFile(filepath.Join(folder, "ready.json"))
				if err != nil {
					continue
				}
				claims.Add(1)
				if holders.Add(1) > 1 {
					t.Error("two runs hold the claim")
				}
				runtime.Gosched()
				holders.Add(-1)
				file.Remove()
			}
		})
	}
	runs.Wait()
	if left, _ := os.ReadDir(folder); claims.Load() == 0 || len(left) > 0 {
		t.Errorf("%d claims left %v", claims.Load(), left)
	}
}
