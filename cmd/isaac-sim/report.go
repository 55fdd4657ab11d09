package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
)

const thresholdScope = "The flag reads figures, counters and timings. A robot's values, such as cell.voltage, are for a scenario's \"thresholds\"."

// reportFlags say how a load report is judged, and where it goes.
type reportFlags struct {
	file       string
	texts      []string
	thresholds scenario.Thresholds
	output     *outputs.File // nil without --report
}

func (f *reportFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "report", "", "write the summary to `FILE` as JSON; - for one line on stdout")
	cmd.Flags().StringArrayVar(&f.texts, "threshold", nil, "fail unless this `CONDITION` holds, like 'hello_ack_ms.p99 < 500' (repeatable)")
}

// isWanted reports whether a report or a threshold was asked for.
func (f *reportFlags) isWanted() bool { return f.file != "" || f.texts != nil }

func (f *reportFlags) parseThresholds() (err error) {
	if f.thresholds, err = scenario.ParseThresholds(f.texts); err != nil {
		return fmt.Errorf("--threshold: %w\n%s", err, thresholdScope)
	}
	return nil
}

// claim claims the report's file, which the caller closes.
func (f *reportFlags) claim(cmd *cobra.Command, kind *outputs.Kind) (err error) {
	reserveStdout(cmd, f.file)
	f.output, err = outputs.Claim(f.file, kind)
	return err
}

func (f *reportFlags) write(report *loadreport.Report) error {
	data, err := report.JSON()
	if err != nil {
		return err
	}
	if f.file == outputs.Stdout {
		return json.NewEncoder(f.output).Encode(json.RawMessage(data))
	}
	return f.output.Save(data)
}

// conclude judges a report, prints and writes it, and returns the exit status that it calls for.
// With needsHosts, a silent host fails it, unless a threshold judges that.
func (f *reportFlags) conclude(cmd *cobra.Command, report *loadreport.Report, needsHosts bool) error {
	report.Thresholds = f.thresholds.Judge(&report.Totals)
	if needsHosts && !f.thresholds.JudgeSilence() {
		report.RequireHosts()
	}
	fmt.Fprint(cmd.OutOrStdout(), report.Text())
	if f.file != "" {
		if err := f.write(report); err != nil {
			return broke(err)
		}
	}
	return exitFor(report.Status())
}

// exitFor gives the exit status of a verdict.
func exitFor(status scenario.Status) error {
	switch status {
	case scenario.Passed:
		return nil
	case scenario.Void:
		return exitError{status: exitVoid}
	case scenario.Skipped:
		return broke(errors.New("every scenario was skipped, so nothing was checked"))
	}
	return exitError{status: exitFailed}
}

func newReportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report FILE…",
		Short: "Merge the reports of a fleet's shards, and judge the whole",
		Long: "Merge reports that `run --report` wrote, histograms included, and print the summary.\n" +
			"Their thresholds are judged again on the whole, unless --threshold gives others.",
		Example: "  isaac-sim report shard-0.json shard-1.json --threshold 'hello_ack_ms.p99 < 500'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			outputs.Protect(files...)
			if err := flags.claim(cmd, loadreport.MergedFile); err != nil {
				return err
			}
			defer flags.output.Close()
			whole := &loadreport.Report{}
			for _, file := range files {
				part, err := loadreport.Read(file)
				if err != nil {
					return err
				}
				if err := whole.Merge(part); err != nil {
					return userfiles.Explain(file, err)
				}
			}
			hasOwn := flags.texts != nil
			if !hasOwn {
				for _, threshold := range whole.Thresholds {
					flags.texts = append(flags.texts, threshold.Text)
				}
			}
			if err := flags.parseThresholds(); err != nil {
				return err
			}
			// The parts' thresholds already include the one that a silent host fails.
			return flags.conclude(cmd, whole, hasOwn)
		},
	}
	flags.register(cmd)
	return cmd
}
