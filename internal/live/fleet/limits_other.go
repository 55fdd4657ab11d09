//go:build !unix

package fleet

// fileLimit is 0 where the system has no such limit.
func fileLimit() uint64 { return 0 }
