package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/helper"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/host"
	"github.com/isaac-tools/isaac-sim/internal/report"
)

func newCPV1Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cpv1",
		Short: "Virtual CPV1 audio helpers, and a check of any helper",
		Example: `  isaac-sim cpv1 install native/bin/linux --platform linux
  isaac-sim cpv1 capture --platform linux --route chatgpt | isaac-sim decode
  isaac-sim cpv1 check -- ./cpv-audio-output`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, role := range contract.Roles {
		cmd.AddCommand(newHelperCommand(role))
	}
	cmd.AddCommand(newInstallCommand(), newHelperCheckCommand())
	return cmd
}

func readPlatform(name string) (contract.Platform, error) {
	platform, known := suggest.Match(name, contract.Platforms)
	if !known {
		return "", fmt.Errorf("--platform must be one of %s", suggest.Join(contract.Platforms))
	}
	return platform, nil
}

func newHelperCommand(role contract.Role) *cobra.Command {
	long := fmt.Sprintf("A simulated %s helper. ISAAC_SIM_CPV1_* variables hold its settings.\nIt takes --self-test, or the arguments of its platform:\n", role)
	var valueFlags []string
	for _, h := range contract.Helpers {
		if h.Role == role {
			valueFlags = append(valueFlags, h.Flags()...)
			long += fmt.Sprintf("\n  %-7s %s", h.Platform, strings.Join(h.Flags(), ", "))
		}
	}
	return &cobra.Command{
		Use: string(role) + " --platform PLATFORM [ARGUMENT…]", Short: fmt.Sprintf("Be a simulated %s helper", role), Long: long,
		// The helper answers bad arguments itself, in an Error frame.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, help, args := cutOwnFlags(args, valueFlags)
			if help {
				return cmd.Help()
			}
			platform, err := readPlatform(name)
			if err != nil {
				return err
			}
			which := contract.Helper{Platform: platform, Role: role}
			if !which.Exists() {
				return fmt.Errorf("only win32 has a route helper; on %s the capture helper proves the route", platform)
			}
			if status := runHelper(which, args); status != 0 {
				return exitError{status: status}
			}
			return nil
		},
	}
}

// cutOwnFlags takes --platform and --help out of a helper's arguments. The
// value of one of valueFlags stays, whatever it looks like.
func cutOwnFlags(args, valueFlags []string) (platform string, help bool, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg, hasValue := args[i], i+1 < len(args); {
		case arg == "--help" || arg == "-h":
			help = true
		case strings.HasPrefix(arg, "--platform="):
			platform = strings.TrimPrefix(arg, "--platform=")
		case arg == "--platform" && hasValue:
			i++
			platform = args[i]
		case slices.Contains(valueFlags, arg) && hasValue:
			i++
			rest = append(rest, arg, args[i])
		default:
			rest = append(rest, arg)
		}
	}
	return platform, help, rest
}

func runHelper(which contract.Helper, args []string) int {
	ctx, stop := untilInterrupted()
	ctx, orphaned := context.WithCancel(ctx)
	defer stop()
	go func() {
		helper.AwaitParentExit()
		orphaned()
	}()
	return helper.Run(ctx, which, helper.Process{Args: args, Environment: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
}

// runIfInstalledHelper does not return if this program is a copy that `cpv1 install` made.
func runIfInstalledHelper() {
	program, _ := os.Executable() // "" is no helper
	if which, installed := helper.Installed(program); installed {
		os.Exit(runHelper(which, os.Args[1:]))
	}
}

func newInstallCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "install DIR --platform PLATFORM", Short: "Put a platform's simulated helpers where a host looks for them", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			platform, err := readPlatform(name)
			if err != nil {
				return err
			}
			program, err := os.Executable()
			if err != nil {
				return broke(err)
			}
			paths, err := helper.Install(args[0], platform, program)
			for _, path := range paths {
				fmt.Fprintln(cmd.OutOrStdout(), plaintext.Line(path))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&name, "platform", "", "the `PLATFORM` to imitate: "+suggest.Join(contract.Platforms))
	return cmd
}

func newHelperCheckCommand() *cobra.Command {
	var policy int
	listen := durationFlag{2 * time.Second}
	cmd := &cobra.Command{
		Use: "check -- COMMAND", Short: "Grade a capture, route or output helper against the contract",
		RunE: func(cmd *cobra.Command, args []string) error {
			if policy != 2 && policy != 3 {
				return errors.New("--policy-version must be 2 or 3")
			}
			program, err := host.Command(args)
			if err != nil {
				return err
			}
			ctx, stop := untilInterrupted()
			defer stop()
			var tally report.Tally
			host.Check(ctx, program, host.CheckOptions{Policy: policy, Listen: listen.Duration, Report: func(grade host.Grade) {
				tally.Add(grade.Status)
				fmt.Fprintf(cmd.OutOrStdout(), "%s  %s\n", report.Labels[grade.Status], plaintext.Line(strings.TrimSuffix(grade.Name+": "+grade.Reason, ": ")))
			}})
			fmt.Fprintln(cmd.OutOrStdout(), tally)
			if tally.Failed > 0 || ctx.Err() != nil {
				return exitError{status: exitFailed}
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&policy, "policy-version", 3, "the Linux policy `VERSION` to demand: 2 or 3")
	cmd.Flags().Var(&listen, "listen", "how long to watch a capture or route helper")
	return cmd
}
