// Package attempts orders the attempts of a dialling link. A robot may hang up
// and open again at once, yet must get the old attempt's Down before the
// new one's Up.
package attempts

import (
	"context"
	"sync"
)

// Series runs attempts one after another. The zero value is ready to use.
type Series struct {
	mu     sync.Mutex
	cancel context.CancelFunc // of the latest attempt
	done   chan struct{}      // closed when the latest attempt has returned
	closed bool
}

// Begin runs attempt in a new goroutine, once all earlier ones have returned.
// It runs even if cancelled by then, so that it can report its end. After Close,
// Begin does nothing.
func (s *Series) Begin(attempt func(context.Context)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	previous, done := s.done, make(chan struct{})
	s.cancel, s.done = cancel, done
	go func() {
		defer close(done)
		defer cancel()
		if previous != nil {
			<-previous
		}
		attempt(ctx)
	}()
}

// Cancel ends the context of the latest attempt, without waiting for it.
func (s *Series) Cancel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancel != nil {
		s.cancel()
	}
}

// Close refuses further attempts, calls hangup to end the latest, and waits.
func (s *Series) Close(hangup func()) {
	s.mu.Lock()
	s.closed = true
	done := s.done
	s.mu.Unlock()
	hangup()
	if done != nil {
		<-done
	}
}
