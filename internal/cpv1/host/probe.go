package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// eitherPolicy accepts a Linux helper of policy version 2 or 3.
const eitherPolicy = 0

// Probed is a helper that has passed its self-test.
type Probed struct {
	contract.Helper
	// Request is what a live run will ask of the helper.
	Request contract.Request
	program Program
	ready   cpv1.Message
}

// probe finds out which helper a program is, and checks its self-test.
func probe(ctx context.Context, program Program, policy int) (*Probed, error) {
	p := &Probed{program: program}
	if err := p.selfTest(ctx, []string{"--self-test"}); err != nil {
		return nil, err
	}
	var known bool
	if p.Helper, known = contract.Identify(p.ready); !known {
		return nil, errors.New("invalid ready: its fields are not those of any platform's capture, route or output helper")
	}
	if policy == eitherPolicy && p.ready.Int("policyVersion") == 2 {
		policy = 2
	}
	p.Request = contract.NewRequest(cmp.Or(policy, 3))
	if err := p.Read(&p.Request, program.Args); err != nil {
		return nil, err
	}
	request := p.Request
	request.Probe, request.Mode = true, ""
	if args := p.Args(request); len(args) > 1 {
		if err := p.selfTest(ctx, args); err != nil {
			return nil, err
		}
	}
	if p.Role == contract.Route && p.ready["virtualCableInstalled"] == false {
		if count := p.ready.Int("virtualCableCount"); count > 1 {
			return nil, helperError{"windows_vb_cable_ambiguous", fmt.Sprintf("there are %d VB-CABLE Input devices", count)}
		}
		return nil, helperError{"windows_vb_cable_required", "VB-CABLE Input is not installed"}
	}
	if err := p.Ready(request).Check(p.ready); err != nil {
		return nil, err
	}
	p.fillRequest()
	return p, nil
}

func (p *Probed) selfTest(ctx context.Context, args []string) error {
	deadline := time.Now().Add(contract.ProbeLimit)
	s, err := start(ctx, p.program, contract.Helper{Role: contract.Output}, args, contract.ProbeLimit)
	if err != nil {
		return err
	}
	defer s.discard()
	p.ready = s.ready
	select {
	case <-time.After(time.Until(deadline)):
	case frame, open := <-s.Frames:
		if open || !errors.Is(s.Err, io.EOF) {
			return cmp.Or(s.failure(frame, open), fmt.Errorf("a %v frame followed the self-test's Ready", frame.Type))
		}
	}
	if exited, err := s.child.Wait(time.Until(deadline)); exited {
		return err
	}
	return fmt.Errorf("the self-test did not end within %v", contract.ProbeLimit)
}

// fillRequest supplies what the user's arguments leave out.
func (p *Probed) fillRequest() {
	r := &p.Request
	if r.RootPIDs == nil {
		r.RootPIDs = []int{os.Getpid()}
	}
	r.Route, r.Endpoint = cmp.Or(r.Route, "chatgpt"), cmp.Or(r.Endpoint, p.ready.Text("endpointId"))
	if p.Helper == contract.Win32Output {
		// Converted output fails at the first pause, and a robot speaks now and then.
		r.Mode = cmp.Or(r.Mode, contract.Passthrough)
	}
	fallback := contract.CaptureFormat
	if p.Role == contract.Capture {
		fallback = cpv1.Format{Rate: p.ready.Int("sampleRate"), Channels: p.ready.Int("channels")}
	}
	r.Format = cpv1.Format{Rate: cmp.Or(r.Format.Rate, fallback.Rate), Channels: cmp.Or(r.Format.Channels, fallback.Channels)}
}

func probeRole(ctx context.Context, program Program, role contract.Role) (*Probed, error) {
	p, err := probe(ctx, program, eitherPolicy)
	if err == nil && p.Role != role {
		return nil, fmt.Errorf("this is a %v helper; give a helper for %s", p.Helper, role)
	}
	return p, err
}

// Caution says why a macOS device is unfit for a converted-only set-up, or returns "".
func (p *Probed) Caution() string {
	switch {
	case p.ready["isAggregateDevice"] == true:
		return "the output is an aggregate device, so it may feed back into a capture"
	case p.ready["memberDeviceUidsVerified"] == false:
		return "the output's member devices are unverified, so it may feed back into a capture"
	}
	return ""
}
