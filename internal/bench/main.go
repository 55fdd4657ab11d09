//go:build linux

// Command bench measures the built simulator beside its baselines, as separate
// processes in one run. All traffic stays on loopback.
//
//	go run ./internal/bench pty
//	go run ./internal/bench fleet -robots 2000 -for 20s
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	commands := map[string]func(args []string) error{"pty": benchPTY, "fleet": benchFleet, "echo": serveEcho}
	err := errors.New("usage: bench pty|fleet [flags]")
	if len(os.Args) > 1 && commands[os.Args[1]] != nil {
		err = commands[os.Args[1]](os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
