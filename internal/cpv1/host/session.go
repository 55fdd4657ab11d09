package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/contract"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/feed"
	"github.com/isaac-tools/isaac-sim/protocol/cpv1"
)

// exitWait is how long a helper has to exit once its stdout has ended.
const exitWait = time.Second

// errMayBeSuppressed is in any error after which the application's own sound may be off.
var errMayBeSuppressed = errors.New("suppression may still be held")

// helperError is a helper's Error frame.
type helperError struct{ Code, Message string }

func (e helperError) Error() string { return fmt.Sprintf("%.100s: %.400s", e.Code, e.Message) }

// isReported is true if the helper itself told of the failure.
func isReported(err error) bool { return errors.As(err, new(helperError)) }

func withSuppressionWarning(err error) error {
	if err == nil || errors.Is(err, errMayBeSuppressed) {
		return err
	}
	return fmt.Errorf("%w; %w", err, errMayBeSuppressed)
}

// session is one run of one helper.
type session struct {
	contract.Helper
	*feed.Feed
	child    *Child
	stopFeed context.CancelFunc
	ready    cpv1.Message
}

// start runs a helper as far as its Ready, which it does not check.
func start(ctx context.Context, program Program, h contract.Helper, args []string, limit time.Duration) (*session, error) {
	child, err := program.Start(args)
	if err != nil {
		return nil, err
	}
	s := &session{Helper: h, child: child}
	feeding, stopFeed := context.WithCancel(context.Background())
	s.Feed, s.stopFeed = feed.Start(feeding, child.Stdout), stopFeed
	if h.CloseLimit() == 0 {
		child.Stdin.Close()
	}
	select {
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(limit):
		err = fmt.Errorf("no Ready within %v", limit)
	case frame, open := <-s.Frames:
		if err = s.failure(frame, open); err == nil && frame.Type != cpv1.TypeReady {
			err = fmt.Errorf("a %v frame came before Ready", frame.Type)
		}
		s.ready = frame.Message
	}
	if err != nil {
		_ = s.terminate() // the first error is the one to report
		s.discard()
		return nil, err
	}
	return s, nil
}

// open starts a live session whose Ready answers the request.
func open(ctx context.Context, p *Probed) (*session, error) {
	s, err := start(ctx, p.program, p.Helper, p.Args(p.Request), p.ReadyLimit())
	if err != nil {
		return nil, err
	}
	if err = p.Helper.Ready(p.Request).Check(s.ready); err != nil {
		_ = s.close()
		return nil, err
	}
	return s, nil
}

// failure returns the error, if any, that a receive from Frames amounts to.
func (s *session) failure(frame cpv1.Frame, open bool) error {
	switch {
	case !open && !errors.Is(s.Err, io.EOF):
		return s.Err
	case !open:
		how := "closed its stdout"
		if exited, err := s.child.Wait(exitWait); exited {
			how = fmt.Sprintf("exited (%v)", cmp.Or(err, errors.New("exit status 0")))
		}
		if line := s.child.LastStderr(); line != "" {
			how += ", and last said: " + line
		}
		return errors.New("the helper " + how)
	case frame.Type != cpv1.TypeError:
		return nil
	}
	err := helperError{cmp.Or(frame.Message.Text("code"), "helper_error"), cmp.Or(frame.Message.Text("message"), "no reason was given")}
	if said := frame.Message["suppressionHeld"]; said == true || said == nil && s.provesRoute() {
		return withSuppressionWarning(err)
	}
	return err
}

func (s *session) provesRoute() bool {
	return s.Role != contract.Output && s.Helper != contract.Win32Capture
}

// state checks a frame that is not capture audio, and returns the state that it proves.
func (s *session) state(frame cpv1.Frame, open bool) (string, error) {
	if err := s.failure(frame, open); err != nil {
		return "", err
	}
	if frame.Type != cpv1.TypeStatus {
		return "", fmt.Errorf("an unexpected %v frame came", frame.Type)
	}
	state := frame.Message.Text("state")
	return state, s.Status(state).Check(frame.Message)
}

// awaitExit reads until the helper exits, and returns the first thing that went wrong.
func (s *session) awaitExit(limit time.Duration) (exited bool, err error) {
	deadline := time.Now().Add(limit)
	for timeout := time.After(limit); ; {
		select {
		case <-timeout:
			return false, err
		case frame, open := <-s.Frames:
			if open {
				err = cmp.Or(err, s.failure(frame, open))
				continue
			}
			if !errors.Is(s.Err, io.EOF) {
				err = cmp.Or(err, s.Err)
				go io.Copy(io.Discard, s.child.Stdout) //nolint:errcheck // only so that the helper is not blocked
			}
			exited, status := s.child.Wait(time.Until(deadline))
			return exited, cmp.Or(err, status)
		}
	}
}

// errNoSignals means that a helper had to be killed, as any on Windows must be.
var errNoSignals = errors.New("the helper was killed, as this system has no SIGTERM")

func (s *session) terminate() error {
	if s.child.Terminate() != nil {
		if exited, _ := s.child.Wait(exitWait / 10); !exited {
			return errNoSignals
		}
	}
	exited, err := s.awaitExit(contract.TerminateLimit)
	if !exited {
		return fmt.Errorf("the helper was killed, %v after SIGTERM", contract.TerminateLimit)
	}
	return err
}

// close stops the helper in the way that its role and platform require.
func (s *session) close() error {
	defer s.discard()
	limit := s.CloseLimit()
	if limit == 0 {
		return s.terminate()
	}
	go func() {
		if s.Role == contract.Route {
			_, _ = s.child.Stdin.Write([]byte{'q'}) // it may have exited
		}
		s.child.Stdin.Close()
	}()
	exited, err := s.awaitExit(limit)
	if !exited {
		_ = s.terminate()
		return cmp.Or(err, fmt.Errorf("the helper did not exit within %v of the end of its input", limit))
	}
	return err
}

// discard closes the pipes and kills the helper.
func (s *session) discard() {
	s.stopFeed()
	s.child.Stdin.Close()
	s.child.Stdout.Close()
	s.child.Kill()
}
