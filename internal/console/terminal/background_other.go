//go:build !linux && !darwin

package terminal

func InBackground(int) bool { return false }
