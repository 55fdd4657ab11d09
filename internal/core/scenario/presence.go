package scenario

import (
	"errors"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// JudgesSilence reports whether a threshold of the scenario reads the figure silent.
func (s *Scenario) JudgesSilence() bool { return s.thresholds.JudgeSilence() }

// checkHost fails a run whose outside host never came, or has fallen silent.
func (r *Run) checkHost(t *totals) error {
	if r.options.Host == BuiltInHost {
		return nil
	}
	var carried protocol.Direction
	r.each(r.everyone, func(p *probe) { carried |= p.carried })
	// Steps under `run` may be about the robots alone. A host that has opened a
	// link may refuse a faulty board without a word, and one whose output was
	// expected has been tested by that.
	isUnderTest := r.options.Host == HostCommand || len(r.steps) == 0 && len(r.rules) > 0
	tookPart := carried&protocol.ToBoard != 0 || carried != 0 && len(r.faults) > 0 || r.readsHostOutput
	if isUnderTest && !tookPart && t.Unanswered[metrics.HelloAck] > 0 {
		return r.failure(r.current, "the host to take part", "it sent nothing to any robot, so nothing about it was tested")
	}
	if t.Silent == 0 || r.JudgesSilence() {
		return nil
	}
	return r.checkSilence(t.Silent)
}

// longestLastFault is how much of a fault that outlasts the duration is waited out.
const longestLastFault = 5 * time.Second

// awaitComeback goes on past the run's end while a host that a fault or a step
// has kept away still has time to come back. Otherwise the last fault of a run
// could never show a host that does not recover. It then counts the silent hosts afresh.
func (r *Run) awaitComeback(t *totals) error {
	for {
		wait, faultsLeft := time.Duration(0), r.untilFaultsEnd()
		t.Silent = 0
		r.each(r.everyone, func(p *probe) {
			if _, silent := p.robot.HostSilence(); silent {
				t.Silent++
			}
			if until := p.robot.HostExcusedUntil(); until != sim.Never {
				wait = max(wait, until-p.robot.Now())
			} else if faultsLeft <= longestLastFault {
				wait = max(wait, faultsLeft)
			}
		})
		if wait <= 0 {
			return nil
		}
		if err := r.stage.Advance(r.stage.Now()+wait, false); errors.Is(err, ErrStopped) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// checkSilence fails a run in which the hosts of some robots are silent, and names the first.
func (r *Run) checkSilence(silent int) (failure error) {
	r.each(r.everyone, func(p *probe) {
		if length, isSilent := p.robot.HostSilence(); isSilent && failure == nil {
			actual := fmt.Sprintf("it has sent nothing since %s, and no step or fault explains that", Seconds(p.robot.Now()-length))
			if len(r.probes) > 1 {
				actual += fmt.Sprintf("; it is silent for %d of %d robots", silent, len(r.probes))
			}
			failure = p.failureOf(r.current, "the host to go on sending PING", actual)
		}
	})
	return failure
}
