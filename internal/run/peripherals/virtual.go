package peripherals

import (
	"cmp"
	"errors"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// CheckVirtual fails for a peripheral that cannot be true on the virtual clock. The error is a clause.
func (o Options) CheckVirtual() error {
	switch {
	case o.Helpers != Helpers{}:
		return errors.New("a cpv1 helper plays and captures sound in real time")
	case o.Voice != nil:
		return errors.New("the service that --voice calls answers in real time")
	}
	return nil
}

// pendingSave is a robot's write to its stored state, on the virtual clock.
type pendingSave struct {
	runner *pace.Runner
	done   chan error
}

func (s *Set) beginSave(runner *pace.Runner, robot *sim.Robot, effect sim.Effect) {
	done := make(chan error, 1)
	s.state.Save(robot.Name(), *effect.Memory, func(err error) { done <- err })
	s.saves = append(s.saves, pendingSave{runner, done})
}

// FinishSaves waits until the state that robots have begun to store is on disk, and
// tells them, so that a save takes no virtual time. It must not run beside Serve.
func (s *Set) FinishSaves() {
	for len(s.saves) > 0 {
		save := s.saves[0]
		s.saves = s.saves[1:]
		save.runner.Apply(sim.Input{Kind: sim.Stored, Text: sim.ErrorText(<-save.done)})
	}
}

// Write writes the recordings and the speaker files so far. It reports false if one
// can no longer be written; Close then says why.
func (s *Set) Write() bool {
	err := s.recordings.Flush()
	for _, speaker := range s.speakers {
		err = cmp.Or(err, speaker.write())
	}
	return err == nil
}

// Mute keeps all that robots on the virtual clock do from now on out of the recordings
// and the speaker files.
func (s *Set) Mute() { s.muted.Store(true) }

// obeyMute makes a recording's observer stop at Mute.
func (s *Set) obeyMute(observer *sim.Observer) {
	record := observer.HostBytes
	observer.HostBytes = func(at time.Duration, link int, direction protocol.Direction, data []byte) {
		if !s.muted.Load() {
			record(at, link, direction, data)
		}
	}
}
