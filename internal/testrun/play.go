package testrun

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/recording/recorder"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/scenarios"
	"github.com/isaac-tools/isaac-sim/sim"
)

// hostLinesShown is how much of the host's output a failure carries.
const hostLinesShown = 20

// play runs one plan. An error means that the run could not be made at all.
// recordIn is a folder, or "".
func (b *Batch) play(ctx context.Context, trial Trial, plan scenarios.Plan, recordIn string) (outcome report.Outcome, err error) {
	began := time.Now()
	recordings := recorder.New(b.HostCommand != nil)
	var recordErr error
	configure := func(_ int, config *sim.Config) {
		if recordIn != "" && recordErr == nil {
			recordErr = recordings.AddIn(recordIn, config)
		}
		if b.Log != nil && b.HostCommand == nil {
			fleet.Watch(config, b.Log, true)
		}
	}
	programs := &Programs{
		hostCommand: b.HostCommand, blocking: b.HostCommand == nil && b.Device == nil,
		Placeholders: &Placeholders{Robots: trial.Robots(plan.Seed), ProfileFile: b.ProfileFile, teleopCommand: b.TeleopCommand},
	}
	if b.HostCommand == nil {
		programs.Placeholders.Ready = fleet.NewReady(trial.Robots(plan.Seed))
		simulation := scenarios.Simulation{Outside: programs, Configure: configure, Stopped: func() bool { return ctx.Err() != nil }}
		if b.Device != nil {
			outcome.Result, err = b.playOnDevice(trial, plan, simulation)
		} else {
			outcome.Result, err = trial.Simulate(plan, simulation)
		}
		programs.Close()
	} else {
		run := trial.NewRun(plan)
		robots := run.Configs()
		for i := range robots {
			configure(i, &robots[i])
		}
		if recordErr != nil {
			return outcome, cmp.Or(recordErr, recordings.Close())
		}
		options := fleet.Options{Robots: robots, Transports: trial.Transports, AwaitHost: true, Prepare: run.Prepare, Log: b.Log, Trace: b.Log != nil}
		outcome.Result, err = b.playLive(ctx, run, options, programs, recordings)
	}
	outcome.Took, outcome.Schedule = time.Since(began), plan.Chaos.Lines()
	if err == nil && outcome.Failure != nil {
		outcome.HostOutput = programs.tail(&programs.output, hostLinesShown)
	}
	return outcome, cmp.Or(err, recordErr, recordings.Close())
}

func (b *Batch) playLive(
	ctx context.Context, run *scenarios.Run, options fleet.Options, programs *Programs, recordings *recorder.Recorder,
) (*scenarios.Result, error) {
	robots, err := fleet.Start(options)
	if err != nil {
		return nil, err
	}
	programs.Placeholders.Ready = &robots.Ready
	recordings.Start(func() {})
	var result *scenarios.Result
	if err = programs.startHost(); err == nil {
		result = run.Play(Stage{robots, ctx, programs.hostTrouble}, programs)
		result.VoidIfLate(b.MaxLag)
	}
	// The host goes first, so that it does not see its robots vanish.
	programs.Close()
	return result, errors.Join(err, robots.Close())
}
