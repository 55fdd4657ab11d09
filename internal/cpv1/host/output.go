package host

import (
	"cmp"
	"context"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// frameTime is the longest frame that is sent, well inside every platform's limit.
const frameTime = 20 * time.Millisecond

// Output is a live output helper. Only one goroutine may call Write and Close.
type Output struct {
	*Probed
	session *session
	frame   cpv1.Audio
	encoded []byte

	stopWatch context.CancelFunc
	// Failed is closed when the helper fails; Close then says why.
	Failed chan struct{}
	err    error
}

// OpenOutput starts an output helper. report gets its Status frames.
func OpenOutput(ctx context.Context, program Program, report func(cpv1.Message)) (*Output, error) {
	probed, err := probeRole(ctx, program, contract.Output)
	if err != nil {
		return nil, err
	}
	return openOutput(ctx, probed, report)
}

func openOutput(ctx context.Context, probed *Probed, report func(cpv1.Message)) (*Output, error) {
	s, err := open(ctx, probed)
	if err != nil {
		return nil, err
	}
	o := &Output{Probed: probed, session: s, frame: cpv1.Audio{Format: probed.Request.Format}, Failed: make(chan struct{})}
	watching, stop := context.WithCancel(context.Background())
	o.stopWatch = stop
	go func() {
		defer close(o.Failed)
		for {
			select {
			case <-watching.Done():
				return
			case frame, open := <-s.Frames:
				if _, o.err = s.state(frame, open); o.err != nil {
					s.child.Stdin.Close() // unblocks a Write
					return
				}
				report(frame.Message)
			}
		}
	}()
	return o, nil
}

// Write plays mono samples of the request's rate. It waits while the helper's queue is full.
func (o *Output) Write(mono []float32) (err error) {
	for len(mono) > 0 && err == nil {
		count := min(len(mono), o.frame.SamplesIn(frameTime))
		o.frame.PCM, mono = cpv1.AppendPCM(o.frame.PCM[:0], mono[:count], o.frame.Channels), mono[count:]
		if o.encoded, err = cpv1.AppendAudio(o.encoded[:0], o.frame); err == nil {
			_, err = o.session.child.Stdin.Write(o.encoded)
		}
		o.frame.Sequence++
	}
	return err
}

// Abandon unblocks a Write that is waiting. Any goroutine may call it.
func (o *Output) Abandon() { o.session.child.Stdin.Close() }

// Close lets the helper play what it holds, and returns the session's first error.
func (o *Output) Close() error {
	o.stopWatch()
	<-o.Failed
	return cmp.Or(o.err, o.session.close())
}
