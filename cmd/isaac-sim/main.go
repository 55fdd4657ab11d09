// Command isaac-sim runs virtual robots that speak the Isaac protocol.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
)

// Exit statuses, other than 0 for success.
const (
	exitFailed   = 1 // an expectation failed, or the run broke
	exitBadInput = 2 // bad usage or a bad file
	exitVoid     = 3 // the simulator could not keep up, so the run proves nothing
)

// exitError is an error with its exit status. Any other error is bad input.
type exitError struct {
	status int
	error  // nil if the printed results already explain the status
}

// broke marks an error that is no fault of the user's input. err may be nil.
func broke(err error) error {
	if _, refused := errors.AsType[outputs.RefusedError](err); err == nil || refused {
		return err
	}
	return exitError{exitFailed, err}
}

func main() {
	userfiles.FS = outputs.ProtectingFS{FS: userfiles.FS}
	runIfInstalledHelper()
	root, stdout := newRootCommand(), new(watchedStdout)
	if !term.IsTerminal(int(os.Stdout.Fd())) { // commands recognise a terminal only as an *os.File
		root.SetOut(stdout)
	}
	// Results are withdrawn first, since a command may be killed while it waits, as for a FIFO.
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) { withdrawResults(cmd, os.Args[1:], unfinished) }
	cmd, err := root.ExecuteC()
	if lost := stdout.failure.Load(); err == nil && lost != nil {
		err = broke(*lost)
	}
	if err == nil {
		return
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok {
		exit = exitError{exitBadInput, err}
	}
	if exit.error != nil {
		cause, why := plaintext.Redact(exit.Error(), plaintext.Passwords(os.Args...)...), "the run broke: "
		if !ok {
			why = "the command was refused: "
		}
		fmt.Fprintln(os.Stderr, "isaac-sim:", plaintext.Lines(cause))
		for _, remark := range withdrawResults(cmd, os.Args[1:], why+cause) {
			fmt.Fprintln(os.Stderr, plaintext.Line(remark))
		}
	}
	os.Exit(exit.status)
}

// watchedStdout remembers a write that lost results, as to a full disk. A closed
// pipe does not count, since its reader wanted no more.
type watchedStdout struct{ failure atomic.Pointer[error] }

func (w *watchedStdout) Write(data []byte) (int, error) {
	n, err := os.Stdout.Write(data)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) || errors.Is(err, syscall.EIO) {
		w.failure.CompareAndSwap(nil, &err)
	}
	return n, err
}

func newRootCommand() *cobra.Command {
	root := newRunCommand()
	root.Use, root.Version = "isaac-sim", buildVersion()
	root.Short = "Virtual robots that speak the Isaac protocol"
	root.Long = "isaac-sim runs virtual robots that speak the Isaac protocol on serial ports, TCP, MQTT and BLE.\n" +
		"With no command it does what `isaac-sim run` does."
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if cmd == root && cmd.Flags().NArg() > 0 { // the flag may be one of a mistyped command
			return cmd.ValidateArgs(cmd.Flags().Args())
		}
		return explainFlagError(cmd, err)
	})
	root.PersistentFlags().String("profile", "", "a `FILE` that overrides parts of the wire profile (or ISAAC_SIM_PROFILE)")
	root.AddCommand(
		newRunCommand(), newCtlCommand(), newTestCommand(), newHostCommand(), newCheckCommand(),
		newProfileCommand(), newReportCommand(), newExampleCommand(), newSchemaCommand(),
		newDecodeCommand(), newReplayCommand(), newCPV1Command(),
	)
	addCompletion(root)
	return root
}

func commandNames(parent *cobra.Command) (names []string) {
	for _, command := range parent.Commands() {
		names = append(names, command.Name())
	}
	return names
}

// untilInterrupted returns a context that ends with SIGINT, SIGTERM or SIGHUP.
func untilInterrupted() (context.Context, context.CancelFunc) {
	// Otherwise a closed stdout would kill the process before it cleans up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// version is set by scripts/release.
var version string

// buildVersion is the release's number, or else what the Go tool recorded of the source.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}
