package helper

import "os"

// AwaitParentExit returns once the process that started this one has exited. It
// never returns if that process cannot be watched.
func AwaitParentExit() {
	parent, err := os.FindProcess(os.Getppid())
	if err == nil {
		_, err = parent.Wait()
	}
	if err != nil {
		select {}
	}
}
