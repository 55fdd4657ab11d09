package helper

import (
	"bufio"
	"context"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// route is the Windows route helper. It stops at a bare q, or the end of its input.
func (r *instance) route(ctx context.Context, ready cpv1.Message) error {
	ctx, release := context.WithCancel(ctx)
	defer release()
	go func() {
		defer release()
		for input := bufio.NewReader(r.stdin); ; {
			if key, err := input.ReadByte(); err != nil || key == 'q' {
				return
			}
		}
	}()
	if !r.sendReady(ctx, ready) {
		return nil
	}
	if err := r.eachPeriod(ctx, r.updateRoute); err != nil {
		return err
	}
	r.disengage("route_guard_released")
	return nil
}

// updateRoute moves between armed and engaged, for each helper that proves a route.
func (r *instance) updateRoute() error {
	if r.takeFault(routeLost) {
		return failure{r.perPlatform("", "route_liveness_failed", "windows_target_route_lost"), "the application's audio has left the route", r.engaged && r.Platform == contract.Linux}
	}
	if !r.engaged {
		if r.now >= r.engageAt {
			r.engage()
		}
		return nil
	}
	if r.takeFault(failedRestoration) {
		return errNotRestored
	}
	if r.takeFault(processSetChange) {
		r.engageAt = r.now + r.EngageAfter
		r.disengage("voice_audio_process_membership_changed")
	} else if fault, due := r.faults.take(sessionEnd, r.now); due {
		r.engageAt = r.now + fault.For
		r.disengage(r.perPlatform("voice_session_ended", "", "target_session_ended"))
	}
	return nil
}

var errNotRestored = failure{"route_disengage_failed", "the original audio could not be restored", true}

func (r *instance) engage() {
	status := r.Status(contract.Engaged).Message()
	status["reason"] = r.perPlatform("duplex_process_io_active", "prelinked_ingress_guarded", "target_session_isolated")
	if r.faults.has(missingProof) {
		delete(status, r.perPlatform("captureVerified", "routeOwnershipVerified", "routeVerified"))
	}
	r.engaged = true
	r.stdout.send(cpv1.TypeStatus, status)
}

func (r *instance) disengage(reason string) {
	if r.engaged {
		status := r.Status(contract.Armed).Message()
		status["reason"], r.engaged = reason, false
		r.stdout.send(cpv1.TypeStatus, status)
	}
}
