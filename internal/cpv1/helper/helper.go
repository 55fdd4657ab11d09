// Package helper implements the seven virtual CPV1 helpers. They touch no audio device.
package helper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// Assumed: the protocol fixes no period for a device.
const (
	period = 10 * time.Millisecond
	// maxCatchUp bounds the burst after the process has been held up.
	maxCatchUp = 200 * time.Millisecond
)

// Process is what the operating system gives a helper.
type Process struct {
	Args, Environment []string
	Stdin             io.Reader
	Stdout, Stderr    io.Writer
}

// failure is an error that the helper reports in an Error frame.
type failure struct {
	code, message   string
	suppressionHeld bool // the application's own sound is still off
}

func (f failure) Error() string { return f.code + ": " + f.message }

// instance is the state of one running helper.
type instance struct {
	contract.Helper
	settings
	request contract.Request
	stdin   io.Reader
	stdout  *frameWriter
	faults  schedule

	now      time.Duration // since Ready, in whole periods
	due      time.Time
	tick     *time.Timer
	engaged  bool
	engageAt time.Duration // when an armed route engages
}

// Run is a helper's main function, and returns its exit status. The end of ctx
// stands for a signal to stop.
func Run(ctx context.Context, which contract.Helper, process Process) int {
	say := func(text string) { fmt.Fprintln(process.Stderr, "isaac-sim:", plaintext.Lines(text)) }
	say(fmt.Sprintf("this %v helper is simulated, and touches no audio device", which))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r := &instance{Helper: which, stdin: process.Stdin, stdout: newFrameWriter(ctx, process.Stdout, stop)}
	defer r.stdout.close()
	status := 1
	err := r.configure(process, say)
	if err != nil {
		code := "invalid_arguments"
		if which == contract.DarwinCapture {
			code = "capture_initialization_failed"
		}
		err = failure{code: code, message: err.Error()}
		if r.Platform == contract.Linux {
			status = 2
		}
	} else if err = r.serve(ctx); err == nil {
		return 0
	}
	if failed, ok := errors.AsType[failure](err); ok {
		r.report(failed)
	}
	say(err.Error())
	return status
}

// perPlatform returns the code or reason that the helper's platform uses.
func (r *instance) perPlatform(darwin, linux, win32 string) string {
	switch r.Platform {
	case contract.Darwin:
		return darwin
	case contract.Linux:
		return linux
	}
	return win32
}

func (r *instance) report(f failure) {
	message := cpv1.Message{"code": f.code, "message": f.message}
	if r.Role != contract.Output {
		message["suppressionHeld"] = f.suppressionHeld
	}
	r.stdout.send(cpv1.TypeError, message)
}

func (r *instance) configure(process Process, say func(string)) (err error) {
	if r.settings, err = readSettings(process.Environment); err != nil {
		return err
	}
	for _, fault := range r.Faults {
		if fault.On == r.Role && slices.Contains(kinds[fault.Do].on, r.Helper) {
			r.faults = append(r.faults, fault)
		} else if fault.On == r.Role {
			say(fmt.Sprintf("the %v helper cannot have %s, so that fault is left out", r.Helper, fault.Do))
		}
	}
	r.request = contract.NewRequest(r.Policy)
	r.engageAt = r.EngageAfter
	if err := r.Read(&r.request, process.Args); err != nil {
		return err
	}
	if r.Role == contract.Capture {
		r.request.Format = contract.CaptureFormat
		if r.Platform == contract.Darwin {
			r.request.Format.Rate = r.DeviceRate
		}
	}
	return r.CheckComplete(r.request)
}

func (r *instance) serve(ctx context.Context) error {
	ready, err := r.ready()
	if err != nil {
		return err
	}
	if r.request.Probe {
		r.stdout.send(cpv1.TypeReady, ready)
		return nil
	}
	return map[contract.Role]func(context.Context, cpv1.Message) error{
		contract.Capture: r.capture, contract.Route: r.route, contract.Output: r.output,
	}[r.Role](ctx, ready)
}

// ready returns the payload of Ready, with any faults of the devices applied.
func (r *instance) ready() (cpv1.Message, error) {
	ready := r.Ready(r.request).Message()
	if r.Helper == contract.DarwinCapture && !r.request.Probe {
		ready["ownerPid"] = os.Getppid()
	}
	if r.faults.has(aggregateDevice) {
		ready["isAggregateDevice"], ready["memberDeviceUids"] = true, []string{"isaac-sim-virtual-member", "BlackHole2ch_UID"}
	}
	if r.faults.has(unverifiedDevice) {
		ready["memberDeviceUidsVerified"] = false
	}
	if r.faults.has(cableAsOutput) {
		return nil, failure{code: "output_device_is_suppression_sink", message: "the default output is VB-CABLE Input"}
	}
	cables := 1
	if r.faults.has(missingCable) {
		cables = 0
	} else if r.faults.has(ambiguousCable) {
		cables = 2
	}
	if r.Role == contract.Route && !r.request.Probe && (cables != 1 || r.request.Endpoint != contract.VirtualCable) {
		return nil, failure{code: "windows_virtual_sink_invalid", message: "the endpoint is not the one cable that --self-test reports"}
	}
	if cables != 1 {
		ready["virtualCableInstalled"], ready["virtualCableCount"] = false, cables
		delete(ready, "endpointId")
	}
	return ready, nil
}

// sendReady sends the live Ready and starts the clock. It reports false if the
// helper was stopped first.
func (r *instance) sendReady(ctx context.Context, ready cpv1.Message) bool {
	slow, _ := r.faults.find(slowReady)
	if r.faults.has(noReady) {
		slow.For = forever
	}
	if slow.For > 0 {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(slow.For):
		}
	}
	r.stdout.send(cpv1.TypeReady, ready)
	r.due, r.tick = time.Now().Add(period), time.NewTimer(period)
	return true
}

// eachPeriod calls step after each tick, until ctx ends or something fails.
func (r *instance) eachPeriod(ctx context.Context, step func() error) (err error) {
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-r.tick.C:
			if err = r.advance(); err == nil {
				err = step()
			}
		}
	}
	return err
}

// advance moves the clock on by one period, and applies the faults that all
// roles share.
func (r *instance) advance() error {
	r.now += period
	if time.Since(r.due) > maxCatchUp {
		r.due = time.Now()
	}
	r.due = r.due.Add(period)
	r.tick.Reset(time.Until(r.due))
	for _, kind := range frameFaults {
		if r.takeFault(kind) {
			r.stdout.put(queued{data: damagedFrame(kind)})
			if kind == truncatedFrame {
				return errors.New("ended in the middle of a frame, as the scenario asks")
			}
		}
	}
	if r.takeFault(crash) {
		return errors.New("crashed, as the scenario asks")
	}
	if r.takeFault(sourceExit) {
		return failure{code: "source_process_exited", message: "the captured application has exited"}
	}
	return nil
}

func (r *instance) takeFault(kind Kind) bool {
	_, due := r.faults.take(kind, r.now)
	return due
}

// samplesDue is the length of the period that has just ended.
func (r *instance) samplesDue() int {
	return r.request.Format.SamplesIn(r.now) - r.request.Format.SamplesIn(r.now-period)
}
