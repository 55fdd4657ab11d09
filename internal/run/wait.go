package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
)

// Wait lets a live run go on to its end, closes it, and returns its report,
// which is nil if the host turned out not to run on the virtual clock.
// measured says that a threshold or a report file was asked for. Such a run, like
// one with a scenario, is judged: it fails if it is interrupted.
func (r *Run) Wait(measured bool) (*loadreport.Report, error) {
	failure := r.runOut()
	o, judged := &r.options, measured || r.script != nil
	load := &loadreport.Report{Seeds: []uint64{o.Plan.Seed}, Settings: loadreport.SettingsOf(o.Scenario, &r.robots[0], o.Duration)}
	if shard := o.Scenario.Roster().Shard; shard.Count > 0 {
		load.Shards = []scenario.Shard{shard}
	}
	if judged || o.Duration > 0 {
		load.Failure = r.Fleet.WhyNeverConnected()
	}
	if judged && failure == "" {
		load.Interrupted = r.whyInterrupted()
	}
	load.Failure, load.Paced = cmp.Or(failure, load.Failure), r.supervised.paced()
	// How the run's own host takes its leave is no part of the results.
	hasHost := o.Commands.Host != nil
	if hasHost {
		load.Totals = *r.stage.Totals()
	}
	if err := r.supervised.whyBroken(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	err := r.Close()
	if err != nil && measured {
		load.Failure = cmp.Or(load.Failure, "the run broke: "+err.Error())
	}
	if !hasHost {
		load.Totals = *r.Fleet.Totals()
	}
	return load, err
}

// runOut lets time pass until the run ends. It returns what the run's own host
// did to fail it, or "".
func (r *Run) runOut() (failure string) {
	if r.options.Commands.Host == nil {
		<-r.ctx.Done()
		return ""
	}
	for {
		err := r.stage.Advance(r.stage.Now()+time.Hour, false)
		breach, breached := errors.AsType[*scenario.Breach](err)
		switch {
		case err == nil:
		case errors.Is(err, scenario.ErrStopped):
			return failure
		case breached: // the robots are unharmed, so they go on
			failure = cmp.Or(failure, fmt.Sprintf("at %s, %s", scenario.Seconds(breach.At), breach.Actual))
			if log := r.options.Log; log != nil && log.Admit("burst") {
				log.Printf("%9.3f %s", breach.At.Seconds(), breach.Actual)
			}
		default:
			return err.Error()
		}
	}
}

// hasLasted reports whether the run went on for all of its Duration.
func (r *Run) hasLasted() bool {
	if r.supervised != nil {
		return r.Fleet.Now() >= r.options.Duration
	}
	return errors.Is(r.ctx.Err(), context.DeadlineExceeded)
}

// whyInterrupted explains a run that ended short of what was asked; "" for any other.
func (r *Run) whyInterrupted() string {
	switch o, now := &r.options, r.Fleet.Now(); {
	case o.Duration > 0 && !r.hasLasted():
		return fmt.Sprintf("it was stopped at %.1f s, before its --duration of %v", now.Seconds(), o.Duration)
	case o.Duration > 0 && r.supervised == nil && r.Fleet.Clock().Paused():
		return fmt.Sprintf("it was left paused at %.1f s", now.Seconds())
	case now < o.Scenario.RampEnd():
		return fmt.Sprintf("it ended at %.1f s, before its ramp had switched on every robot", now.Seconds())
	}
	return ""
}
