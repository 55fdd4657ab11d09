//go:build unix

package helper

import (
	"os"
	"time"
)

// firstParent is read early, since an orphan is given another.
var firstParent = os.Getppid()

// AwaitParentExit returns once the process that started this one has exited.
func AwaitParentExit() {
	for os.Getppid() == firstParent {
		time.Sleep(100 * time.Millisecond)
	}
}
