package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/helper"
	"github.com/isaac-tools/isaac-sim/internal/files/check"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/testrun"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func newCheckCommand() *cobra.Command {
	var frameFiles []string
	cmd := &cobra.Command{
		Use:   "check [PATH…]",
		Short: "Validate body, world, scenario and profile files, or try the profile on real frames",
		Long: "Validate body, world, scenario and profile files, or those in folders. For a body, print its hash\nand index maps.\n\n" +
			"--frames takes frames that you know to be right (hex, one a line, or a recording), and says\n" +
			"for each whether it decodes and encodes again to the same bytes under the wire profile.",
		Example: "  isaac-sim check my-robot.yaml scenarios/\n  isaac-sim check --profile ours.yaml --frames golden.txt",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths)+len(frameFiles) == 0 {
				return errors.New("name the files or folders to check, or give --frames FILE")
			}
			profile, err := loadProfile(cmd, profilePath(cmd))
			if err != nil {
				return err
			}
			var problems []error
			for _, path := range paths {
				files, err := filesAt(path)
				problems = append(problems, err)
				for _, file := range files {
					problems = append(problems, checkFile(cmd, file.Path, file.Kind, profile))
				}
			}
			if err := errors.Join(problems...); err != nil {
				return err
			}
			return checkFrames(cmd, frameFiles, profile)
		},
	}
	cmd.Flags().StringArrayVar(&frameFiles, "frames", nil, "a `FILE` of frames to decode and encode again")
	return cmd
}

// filesAt lists a folder's files, or else the one that path names.
func filesAt(path string) ([]check.File, error) {
	if !check.IsFolder(path) {
		return []check.File{{Path: path, Kind: check.KindOf(path)}}, nil
	}
	files, err := check.FilesIn(path, testrun.DefaultFailureFolder)
	if err == nil && files == nil {
		err = fmt.Errorf("%s holds no file to check", path)
	}
	return files, err
}

func checkFile(cmd *cobra.Command, file string, kind check.Kind, profile *protocol.Profile) (err error) {
	var what string
	switch kind {
	case check.Empty:
		return fmt.Errorf("%s: the file is empty; `isaac-sim example` lists files to start from", file)
	case check.Profile:
		what = "wire profile"
		_, err = loadProfile(cmd, file)
	case check.World:
		what = "world"
		_, err = userfiles.World(file)
	case check.Scenario:
		what, err = checkScenario(cmd, file, profile)
	default:
		return checkBody(cmd, file, profile)
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "%s: a valid %s\n", plaintext.Line(file), what)
	}
	return err
}

// checkScenario accepts a file that is valid for either kind of host.
func checkScenario(cmd *cobra.Command, file string, profile *protocol.Profile) (what string, err error) {
	source, err := testrun.Read(file)
	if err != nil {
		return "", err
	}
	what = "scenario"
	loaded, err := testrun.Load(source, scenario.Options{Profile: profile}, fleet.Transports{}, nil)
	if _, needsHost := errors.AsType[scenario.NeedsHostError](err); needsHost {
		what = "scenario, for a host command"
		loaded, err = testrun.Load(source, scenario.Options{Profile: profile, Host: scenario.HostCommand}, fleet.Transports{}, nil)
	}
	if err == nil {
		warn(cmd, loaded.Warnings)
	} else if helper.IsScenario(source.Text) { // it has no body, so it never loads as a robot's
		what = "scenario, for CPV1 helpers"
		_, err = helper.LoadFaults(file, source.Text)
	}
	return what, err
}

func checkBody(cmd *cobra.Command, file string, profile *protocol.Profile) error {
	body, err := loadBody(cmd, file, profile)
	if err != nil {
		return err
	}
	if err := boards.CheckCalibration(body); err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), check.DescribeBody(body))
	return nil
}

func checkFrames(cmd *cobra.Command, files []string, profile *protocol.Profile) error {
	mismatches := 0
	for _, file := range files {
		failed, err := check.Frames(cmd.OutOrStdout(), file, profile)
		if err != nil {
			return err
		}
		mismatches += failed
	}
	if mismatches > 0 {
		return broke(errors.New("the wire profile does not fit every frame; compare `isaac-sim profile` with your protocol header"))
	}
	return nil
}
