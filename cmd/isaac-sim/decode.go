package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

type decodeCommand struct {
	format, body     string
	types            []string
	raw, check, cpv1 bool
	wide, hex        bool
}

func newDecodeCommand() *cobra.Command {
	d := &decodeCommand{}
	cmd := &cobra.Command{
		Use:   "decode [FILE|-]",
		Short: "Validate a recording, a raw capture or a CPV1 stream, or print it as text, JSON Lines or CSV",
		Example: `  isaac-sim decode frames.bin --body isaac.yaml
  isaac-sim decode frames.bin --body isaac.yaml --type SENSE,ENC --format csv > run.csv
  isaac-sim decode frames.bin --body isaac.yaml --wide > plot.csv
  isaac-sim decode --raw capture.bin --check`,
		Args: cobra.MaximumNArgs(1),
		RunE: d.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&d.format, "format", string(decode.Text), "print in this `FORMAT`: "+suggest.Join(decode.Formats))
	flags.BoolVar(&d.wide, "wide", false, "print CSV with a column for each value and a row for each time")
	flags.BoolVar(&d.hex, "hex", false, "add each payload in hex, unless it could hold a secret")
	flags.StringVar(&d.body, "body", "", "take the names of parts from this body `FILE`")
	flags.StringSliceVar(&d.types, "type", nil, "print only these `TYPES`, such as SENSE,ENC or 0x99")
	flags.BoolVar(&d.raw, "raw", false, "read the bytes of a link as they came, with no time stamps")
	flags.BoolVar(&d.cpv1, "cpv1", false, "read a CPV1 stream, even if it does not start as one")
	flags.BoolVar(&d.check, "check", false, "only validate, and print a summary")
	return cmd
}

func (d *decodeCommand) options(cmd *cobra.Command, format decode.Format) (options decode.Options, err error) {
	options.Format, options.Wide, options.Hex = format, d.wide, d.hex
	if d.raw {
		options.Input = decode.Raw
	}
	if options.Profile, err = loadProfile(cmd, profilePath(cmd)); err != nil {
		return options, err
	}
	if len(d.types) > 0 {
		if options.Types, err = decode.ParseTypes(options.Profile, d.types); err != nil {
			return options, fmt.Errorf("--type: %w", err)
		}
	}
	if d.body != "" {
		body, err := loadBody(cmd, d.body, options.Profile)
		if err != nil {
			return options, err
		}
		options.Body, options.Names = body, framespec.PartNames(body, 0)
	}
	return options, nil
}

// checkFlags refuses flags that cannot go together.
func (d *decodeCommand) checkFlags(cmd *cobra.Command, format decode.Format) error {
	switch {
	case d.check && (format != decode.Text || d.types != nil):
		return errors.New("--check prints only a summary; leave out --format and --type")
	case d.check && (d.wide || d.hex):
		return errors.New("--check prints only a summary; leave out --wide and --hex")
	case d.wide && format != decode.CSV && cmd.Flags().Changed("format"):
		return fmt.Errorf("--wide prints CSV; leave out --format %s", format)
	case d.wide && d.hex:
		return errors.New("--hex shows one frame's payload, and a row of --wide holds several frames; leave out one of them")
	}
	return nil
}

func (d *decodeCommand) run(cmd *cobra.Command, args []string) error {
	format, err := oneOf("format", d.format, decode.Formats)
	if err != nil {
		return fmt.Errorf("--format: %w", err)
	}
	if err := d.checkFlags(cmd, format); err != nil {
		return err
	}
	name, file := "stdin", os.Stdin
	if len(args) == 0 && term.IsTerminal(int(file.Fd())) {
		return errors.New("name a recording, or pipe one in")
	} else if len(args) == 1 && args[0] != "-" {
		name = args[0]
		if file, err = os.Open(name); err != nil {
			return userfiles.Explain(name, err)
		}
		defer file.Close()
	}
	signal.Ignore(syscall.SIGPIPE) // so that `| head` is a success, also under pipefail
	source := bufio.NewReader(file)
	if head, _ := source.Peek(len(cpv1.Magic)); d.cpv1 || !d.raw && string(head) == cpv1.Magic {
		return d.printCPV1(cmd, name, source, format)
	}
	options, err := d.options(cmd, format)
	if err != nil {
		return err
	}
	if d.check {
		summary, err := options.Input.Scan(source, func(*decode.Item) {})
		if err != nil {
			return userfiles.Explain(name, err)
		}
		fmt.Fprint(cmd.OutOrStdout(), summary.Report(options.Profile))
		if summary.BadCRCs > 0 {
			return exitError{status: exitFailed}
		}
		return nil
	}
	summary, err := decode.Print(cmd.OutOrStdout(), source, options)
	if _, ok := errors.AsType[decode.OutputError](err); ok {
		return broke(err)
	}
	if summary.BadCRCs+summary.Skipped > 0 {
		warn(cmd, []string{name + " is " + summary.Headline()})
	}
	if summary.Misfits > 0 {
		warn(cmd, []string{fmt.Sprintf("%s has values that fit no column, so `message` shows their frames, %d in all; check --body and --profile", name, summary.Misfits)})
	}
	return userfiles.Explain(name, err)
}

func (d *decodeCommand) printCPV1(cmd *cobra.Command, name string, source io.Reader, format decode.Format) error {
	if format == decode.CSV || d.body != "" || d.raw {
		return errors.New("a CPV1 stream prints as text or jsonl, and takes neither --body nor --raw")
	}
	if d.wide || d.hex {
		return errors.New("a CPV1 stream takes neither --wide nor --hex")
	}
	var types []cpv1.Type
	for _, typed := range d.types {
		i := slices.IndexFunc(cpv1.Types, func(t cpv1.Type) bool { return t.String() == suggest.Fold(typed) })
		if i < 0 {
			return fmt.Errorf("--type: CPV1 has no type %q; it has %v", typed, cpv1.Types)
		}
		types = append(types, cpv1.Types[i])
	}
	if d.check {
		types = []cpv1.Type{}
	}
	summary, err := decode.PrintCPV1(cmd.OutOrStdout(), source, format, types)
	if _, ok := errors.AsType[decode.OutputError](err); ok {
		return broke(err)
	}
	if d.check && err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), summary)
	}
	return userfiles.Explain(name, err)
}
