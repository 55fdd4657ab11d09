package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/files/check"
	"github.com/isaac-tools/isaac-sim/internal/run"
)

const dashAdvice = "the host command goes after --, like `isaac-sim test FILE -- ./agent --port {pty}`"

// splitAtDash returns a command's own arguments, and the host command after --, if any.
func splitAtDash(cmd *cobra.Command, args []string) (own, host []string, err error) {
	switch dash := cmd.ArgsLenAtDash(); {
	case dash < 0:
		return args, nil, nil
	case dash == len(args):
		return nil, nil, errors.New("name the host command after --")
	default:
		return args[:dash], args[dash:], nil
	}
}

// checkHostCommand is run.CheckHostCommand, and prints its warnings.
func checkHostCommand(cmd *cobra.Command, host []string) error {
	warnings, err := run.CheckHostCommand(host)
	warn(cmd, warnings)
	return err
}

// checkMissingDash fails if the words parsed so far hold a host command with no -- before it.
func (t *testCommand) checkMissingDash(cmd *cobra.Command) error {
	if cmd.ArgsLenAtDash() >= 0 {
		return nil
	}
	args := cmd.Flags().Args()
	if at := slices.IndexFunc(args, isProgram); at >= 0 {
		return fmt.Errorf("%s is a program, not a scenario; %s", args[at], dashAdvice)
	}
	for _, name := range scenario.PlaceholdersIn([]string{t.device.port, t.transports.TCP, t.transports.mqtt.url}) {
		if slices.Contains(scenario.Placeholders, name) {
			return fmt.Errorf("{%s} is only filled in for a host; %s", name, dashAdvice)
		}
	}
	return nil
}

// explainFlagError advises -- if the flag that `test` refuses seems to be the host's.
func (t *testCommand) explainFlagError(cmd *cobra.Command, err error) error {
	if missing := t.checkMissingDash(cmd); missing != nil {
		return missing
	}
	return explainFlagError(cmd, err)
}

// isProgram reports whether a word can be run, and is neither a scenario nor a folder.
// On some file systems, every file is executable.
func isProgram(word string) bool {
	_, err := exec.LookPath(word)
	return err == nil && !check.HasExtension(word) && !check.IsFolder(word) && check.KindOf(word) != check.Scenario
}
