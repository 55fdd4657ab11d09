package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/refhost"
	"github.com/isaac-tools/isaac-sim/internal/report"
)

type hostCommand struct {
	boardAddress
	report         string
	body, bodyHash string
	duration       durationFlag
	options        refhost.Options
	output         *outputs.File // the file that an operation has claimed, or nil
}

func newHostCommand() *cobra.Command {
	h := &hostCommand{}
	cmd := &cobra.Command{
		Use:   "host",
		Short: "A reference host: shows a robot's frames, and drives it with the arrow keys",
		Example: `  isaac-sim host --port /tmp/isaac
  isaac-sim host --mqtt tcp://127.0.0.1:1883 --drive left=600,right=300 --duration 5s`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return h.run(cmd) },
	}
	cmd.AddCommand(h.operations()...)
	flags := cmd.PersistentFlags()
	flags.StringVar(&h.port, "port", "", "the robot's serial `DEVICE`")
	flags.StringVar(&h.tcp, "tcp", "", "the `ADDR` of the robot's byte stream")
	h.mqtt.register(flags, "serve the robots on the broker at `URL`")
	flags.StringVar(&h.robot, "robot", "", "on MQTT, serve only the robot with this `ID`")
	flags = cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&h.body, "body", "", "the robot's body `FILE`, for names, wheels and the hash check (built-ins are recognised)")
	flags.StringVar(&h.bodyHash, "body-hash", "", "the body hash to expect, in `HEX`, if it is not that of --body")
	flags.StringToIntVar(&h.options.Drive, "drive", nil, "enter teleop and hold these `ID=VALUE` commands, such as left=600,right=300")
	flags.Var(&h.duration, "duration", "stop after this long, such as 30s")
	flags.BoolVar(&h.options.Trace, "trace", false, "show every frame, the streamed ones too")
	flags.StringVar(&h.report, "report", "", "write the loss and latency to `FILE` as JSON")
	flags.Lookup("drive").DefValue = ""
	cmd.MarkFlagsMutuallyExclusive("port", "tcp", "mqtt")
	return cmd
}

func (h *hostCommand) run(cmd *cobra.Command) (err error) {
	reserveStdout(cmd, h.report)
	options := h.options
	options.Keys, options.Out, options.Log = os.Stdin, cmd.OutOrStdout(), cmd.ErrOrStderr()
	if options.Connection, err = h.connection(); err != nil {
		return err
	}
	if options.Profile, err = loadProfile(cmd, profilePath(cmd)); err != nil {
		return err
	}
	if h.body != "" {
		if options.Body, err = loadBody(cmd, h.body, options.Profile); err != nil {
			return err
		}
		hash, err := parseHashFlag("body-hash", h.bodyHash)
		if err != nil {
			return err
		}
		options.Body = options.Body.With(bodies.Override{Hash: hash})
	} else if h.bodyHash != "" {
		return errors.New("--body-hash needs --body FILE")
	}
	if err := options.Check(); err != nil {
		return err
	}
	file, err := outputs.Claim(h.report, refhost.TallyFile)
	if err != nil {
		return err
	}
	defer file.Close()
	interrupted, stop := untilInterrupted()
	defer stop()
	ended, cancel := h.duration.limit(interrupted)
	defer cancel()
	tally, err := refhost.Run(ended, options)
	if tally.Robots > 0 {
		cmd.PrintErrln("served", tally)
	}
	// A host that served no robot has measured nothing that is worth an earlier report.
	if file != nil && (tally.Robots > 0 || !file.HasEarlier()) {
		data, _ := report.Indented(tally) // it holds only numbers
		err = errors.Join(err, file.Save(data))
	}
	return broke(err)
}
