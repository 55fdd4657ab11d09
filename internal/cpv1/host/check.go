package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// Grade is the verdict on one part of the contract.
type Grade struct {
	Name   string
	Status scenario.Status
	Reason string
}

// CheckOptions configures Check.
type CheckOptions struct {
	Policy int
	// Listen is how long a capture or route helper is watched.
	Listen time.Duration
	Report func(Grade)
}

// unobserved is a part of the contract that the run gave no chance to judge.
type unobserved string

func (u unobserved) Error() string { return string(u) }

type checker struct {
	CheckOptions
	*Probed
	ctx context.Context
}

// Check grades a helper. It sends an output helper only silence.
func Check(ctx context.Context, program Program, options CheckOptions) {
	c := &checker{CheckOptions: options, ctx: ctx}
	var err error
	if c.Probed, err = probe(ctx, program, options.Policy); err != nil {
		c.grade("self-test", err)
		return
	}
	c.grade(fmt.Sprintf("self-test, as a %v helper", c.Helper), nil)
	if c.Role == contract.Output {
		c.checkOutput()
	} else {
		c.checkCapture()
	}
}

func (c *checker) grade(name string, err error) bool {
	grade := Grade{Name: name, Status: scenario.Passed}
	if c.ctx.Err() != nil {
		err = unobserved("the check was interrupted")
	}
	if _, skipped := errors.AsType[unobserved](err); skipped {
		grade.Status, grade.Reason = scenario.Skipped, err.Error()
	} else if err != nil {
		grade.Status, grade.Reason = scenario.Failed, err.Error()
	}
	c.Report(grade)
	return err == nil
}

func (c *checker) checkCapture() {
	s, err := open(c.ctx, c.Probed)
	var engaged bool
	if err == nil && c.Role == contract.Route {
		if engaged, err = startsEngaged(s.ready); err != nil {
			_ = s.close()
		}
	}
	if !c.grade("Ready", err) {
		return
	}
	var heard time.Duration
	// Windows capture has no proof of its own, and a route helper no audio.
	watched := &capture{source: s, stream: cpv1.Continuity{Format: c.Request.Format}, engaged: engaged || !s.provesRoute()}
	watched.State = func(_ contract.Helper, state string) { engaged = engaged || state == contract.Engaged }
	watched.Audio = func(audio cpv1.Audio) { heard += audio.Duration() }
	listening, stop := context.WithTimeout(c.ctx, c.Listen)
	defer stop()
	if c.grade("frames and states follow the protocol", watched.listen(listening)) {
		if s.provesRoute() && engaged {
			c.grade("engages with proof", nil)
		} else if s.provesRoute() {
			c.grade("engages with proof", unobserved("it stayed armed; make the application play, or raise --listen"))
		}
		c.grade(c.judgeAudio(heard))
	}
	if err = s.close(); errors.Is(err, errNoSignals) {
		err = unobserved(err.Error())
	}
	c.grade("stops when asked, with status 0", err)
}

func (c *checker) judgeAudio(heard time.Duration) (name string, err error) {
	const slack = 500 * time.Millisecond
	switch name = "audio is no faster than real time"; {
	case c.Role == contract.Route:
		name = "sends no audio"
		if heard > 0 {
			err = errors.New("it sent Audio frames")
		}
	case heard == 0:
		err = unobserved("no audio came")
	case heard > c.Listen+slack:
		err = fmt.Errorf("%v of audio came in %v", heard, c.Listen)
	}
	return name, err
}

func (c *checker) checkOutput() {
	running := make(chan struct{}, 1)
	output, err := openOutput(c.ctx, c.Probed, func(status cpv1.Message) {
		if status.Text("state") == contract.Running && len(running) == 0 {
			running <- struct{}{}
		}
	})
	if !c.grade("Ready echoes the format", err) {
		return
	}
	if caution := c.Caution(); caution != "" {
		c.grade("fit for a converted-only set-up", unobserved(caution))
	}
	format, bounds := c.Request.Format, c.Bounds(c.Request)
	limit := time.AfterFunc(c.CloseLimit(), output.Abandon)
	err = output.Write(make([]float32, format.SamplesIn(bounds.Prebuffer+5*frameTime)))
	limit.Stop()
	select {
	case <-running:
	case <-output.Failed:
		err = output.err
	case <-time.After(contract.ProbeLimit):
		err = cmp.Or(err, errors.New("no running Status came"))
	}
	c.grade("runs once its prebuffer is full", err)
	c.grade("drains at the end of input, with status 0", output.Close())
	for _, input := range badInputs(format, bounds) {
		c.grade("rejects "+input.name, c.expectRejection(input.data))
	}
}

type badInput struct {
	name string
	data []byte
}

func badInputs(format cpv1.Format, bounds contract.Bounds) []badInput {
	silence := func(sequence uint32, format cpv1.Format, length time.Duration) []byte {
		// This cannot fail, since the format has been checked.
		frame, _ := cpv1.AppendAudio(nil, cpv1.Audio{Sequence: sequence, Format: format, PCM: make([]byte, format.SamplesIn(length)*format.Stride())})
		return frame
	}
	good := func() []byte { return silence(0, format, frameTime) }
	shortBody := good()[cpv1.HeaderSize : len(good())-cpv1.SampleSize]
	status, _ := cpv1.AppendMessage(nil, cpv1.TypeStatus, nil)
	return []badInput{
		{"another format", silence(0, cpv1.Format{Rate: format.Rate, Channels: 3 - format.Channels}, frameTime)},
		{"a frame that is too long", silence(0, format, bounds.Frame+time.Millisecond)},
		{"a sequence gap", append(good(), silence(2, format, frameTime)...)},
		{"a wrong body length", append(cpv1.AppendHeader(nil, cpv1.TypeAudio, uint32(len(shortBody))), shortBody...)},
		{"a frame that is not audio", status},
		{"bad magic", append([]byte{'X'}, good()[1:]...)},
		{"an oversized length", cpv1.AppendHeader(nil, cpv1.TypeAudio, cpv1.MaxPayload+1)},
		{"a truncated frame", good()[:cpv1.HeaderSize+1]},
	}
}

func (c *checker) expectRejection(input []byte) error {
	s, err := open(c.ctx, c.Probed)
	if err != nil {
		return err
	}
	defer s.discard()
	go func() {
		_, _ = s.child.Stdin.Write(input) // it may stop reading part-way
		s.child.Stdin.Close()
	}()
	exited, err := s.awaitExit(c.CloseLimit())
	if !isReported(err) {
		return errors.New("it sent no Error frame")
	}
	if _, status := s.child.Wait(0); !exited || status == nil {
		return errors.New("it sent an Error frame, but did not exit with a failure")
	}
	return nil
}
