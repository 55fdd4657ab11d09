package fleet

import (
	"context"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/report/loadreport"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// These say how often the status is redrawn on a terminal, and logged elsewhere.
const (
	redrawInterval = time.Second
	logInterval    = 5 * time.Second
)

// Totals returns what the run has measured so far.
func (f *Fleet) Totals() *metrics.Totals {
	totals := f.pool.Totals()
	totals.Counters[metrics.BrokerDrops] = f.sharedDrops()
	return totals
}

// ShowStatus keeps a status line in the log until ctx ends. If the log is not
// a terminal, a run of one robot gets none.
func (f *Fleet) ShowStatus(ctx context.Context) {
	log, interval := f.options.Log, logInterval
	if log.OnTerminal() {
		interval = redrawInterval
	} else if len(f.first) == 1 {
		return
	}
	for earlier, ticks := new(metrics.Totals), time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now := f.Totals()
		pace := fmt.Sprintf("lag %.0f ms", f.pool.TakeRecentLag().Seconds()*1e3)
		if f.stepper != nil {
			pace = fmt.Sprintf("%.1f times real time", (now.Seconds-earlier.Seconds)/interval.Seconds())
		}
		log.Status(loadreport.StatusLine(earlier, now) + " | " + pace)
		earlier = now
	}
}
