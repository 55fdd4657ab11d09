//go:build !linux && !darwin

package logbook

func inBackground(int) bool { return false }
