package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
)

func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if closest, ok := suggest.Closest(unknown.GetSpecifiedName(), names); ok {
			return fmt.Errorf("%w; did you mean --%s?", err, closest)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// oneOf finds what was typed among the known names of a noun, such as "format".
func oneOf[S ~string](noun, typed string, known []S) (S, error) {
	name, ok := suggest.Match(typed, known)
	if !ok {
		return "", fmt.Errorf("there is no %s %q; %s", noun, typed, suggest.Fix(typed, known))
	}
	return name, nil
}

// parseHashFlag reads a body hash or a robot id; nil if the flag was not given.
func parseHashFlag(flag, text string) (*[32]byte, error) {
	if text == "" {
		return nil, nil
	}
	hash, err := bodies.ParseHash(text)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	return &hash, nil
}

// durationFlag takes a length of time as files do.
type durationFlag struct{ time.Duration }

func (*durationFlag) Type() string { return "duration" }

func (d *durationFlag) Set(text string) (err error) {
	if d.Duration, err = units.ParseDuration(text); err == nil && d.Duration == 0 {
		return errors.New("it must be longer than zero")
	}
	return err
}

func (d *durationFlag) String() string {
	if d.Duration == 0 {
		return ""
	}
	return d.Duration.String()
}

func (d *durationFlag) registerMaxLag(flags *pflag.FlagSet) {
	d.Duration = 100 * time.Millisecond
	flags.Var(d, "max-lag", "how far the simulator may fall behind before a verdict is void")
}

// limit returns a context that also ends after the duration, if one was given.
func (d *durationFlag) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if d.Duration == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, d.Duration)
}

// profilePath returns the file that --profile, which every command takes, or its variable names.
func profilePath(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("profile").Value.String(), os.Getenv("ISAAC_SIM_PROFILE"))
}
