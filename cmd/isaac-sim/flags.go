package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/live/mqttclient"
	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/suggest"
	"github.com/isaac-tools/isaac-sim/internal/units"
	"github.com/isaac-tools/isaac-sim/protocol"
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

// profileFlag is --profile, which every command takes.
type profileFlag struct{ given string }

func (p *profileFlag) register(root *cobra.Command) {
	root.PersistentFlags().StringVar(&p.given, "profile", "", "a `FILE` that overrides parts of the wire profile (or ISAAC_SIM_PROFILE)")
}

func (p *profileFlag) path() string { return cmp.Or(p.given, os.Getenv("ISAAC_SIM_PROFILE")) }

func (p *profileFlag) load(cmd *cobra.Command) (*protocol.Profile, error) {
	return loadProfile(cmd, p.path())
}

func loadProfile(cmd *cobra.Command, path string) (*protocol.Profile, error) {
	profile, err := userfiles.Profile(path)
	if err == nil {
		warn(cmd, profile.Warnings)
	}
	return profile, err
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", plaintext.Line(warning))
	}
}

const passwordVariable = "ISAAC_SIM_MQTT_PASSWORD"

// mqttFlags name a broker and the way to log in to it.
type mqttFlags struct{ url, caFile, user string }

func (m *mqttFlags) register(flags *pflag.FlagSet, usage string) {
	flags.StringVar(&m.url, "mqtt", "", usage)
	flags.StringVar(&m.caFile, "mqtt-ca", "", "trust the certificates in this PEM `FILE` for an ssl:// broker")
	flags.StringVar(&m.user, "mqtt-user", "", "log in to the broker as `NAME`, with the password in "+passwordVariable)
}

// target is nil without --mqtt.
func (m *mqttFlags) target() (*mqttclient.Target, error) {
	if m.url == "" {
		if m.caFile != "" || m.user != "" {
			return nil, errors.New("--mqtt-ca and --mqtt-user need --mqtt URL")
		}
		return nil, nil
	}
	target, err := mqttclient.ParseTarget(m.url, m.caFile)
	if err != nil {
		return nil, fmt.Errorf("--mqtt: %w", err)
	}
	target.Username = cmp.Or(m.user, target.Username)
	target.Password = cmp.Or(target.Password, os.Getenv(passwordVariable))
	return target, nil
}

// loadBody loads a body, and prints its warnings.
func loadBody(cmd *cobra.Command, name string, profile *protocol.Profile) (*bodies.Body, error) {
	body, err := userfiles.Body(name, profile)
	if err == nil {
		warn(cmd, body.Warnings)
	}
	return body, err
}

// checkWritable fails now, and not after a long run, if a result cannot be
// written to one of paths. Those that are "" are passed over.
func checkWritable(paths ...string) error {
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		_, absent := os.Lstat(path)
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // opening says what is wrong
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
		if err != nil {
			return userfiles.Explain(path, err)
		}
		if file.Close(); absent != nil {
			_ = os.Remove(path)
		}
	}
	return nil
}
