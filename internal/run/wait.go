package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
)

// Wait lets a live run go on to its end, closes it, and returns its report.
// measured says that a threshold or a report file was asked for. Such a run, like
// one with a scenario, is judged: it fails if it is interrupted.
func (r *Run) Wait(measured bool) (*loadreport.Report, error) {
	<-r.ctx.Done()
	o, judged := &r.options, measured || r.script != nil
	load := &loadreport.Report{Seeds: []uint64{o.Plan.Seed}, Settings: loadreport.SettingsOf(o.Scenario, &r.robots[0], o.Duration)}
	if shard := o.Scenario.Roster().Shard; shard.Count > 0 {
		load.Shards = []scenario.Shard{shard}
	}
	if judged || o.Duration > 0 {
		load.Failure = r.Fleet.WhyNeverConnected()
	}
	if judged {
		load.Interrupted = r.whyInterrupted()
	}
	err := r.Close()
	if err != nil && measured {
		load.Failure = cmp.Or(load.Failure, "the run broke: "+err.Error())
	}
	load.Totals = *r.Fleet.Totals()
	return load, err
}

// whyInterrupted explains a run that ended short of what was asked; "" for any other.
func (r *Run) whyInterrupted() string {
	switch o, now := &r.options, r.Fleet.Now(); {
	case o.Duration > 0 && !errors.Is(r.ctx.Err(), context.DeadlineExceeded):
		return fmt.Sprintf("it was stopped at %.1f s, before its --duration of %v", now.Seconds(), o.Duration)
	case o.Duration > 0 && r.Fleet.Clock().Paused():
		return fmt.Sprintf("it was left paused at %.1f s", now.Seconds())
	case now < o.Scenario.RampEnd():
		return fmt.Sprintf("it ended at %.1f s, before its ramp had switched on every robot", now.Seconds())
	}
	return ""
}
