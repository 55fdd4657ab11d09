package peripherals

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/host"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Helpers are the CPV1 programs behind one robot's microphone and speaker. Any may be nil.
type Helpers struct{ Capture, Route, Output *host.Program }

func (s *Set) addHelpers(helpers Helpers, robots []sim.Config) error {
	if helpers.Capture == nil && helpers.Output == nil {
		return nil
	}
	if len(robots) != 1 {
		return fmt.Errorf("a cpv1 helper serves one robot, and this run has %d", len(robots))
	}
	robot := &robots[0]
	warnIfMissing := func(role bodies.BoardRole) {
		if !slices.ContainsFunc(robot.Body.Boards, func(board bodies.Board) bool { return board.HasRole(role) }) {
			s.log("%s has no %s, so its helper will be idle; add it to a board's roles", robot.Name(), role)
		}
	}
	if helpers.Capture != nil {
		warnIfMissing(bodies.Microphone)
		s.mic = &helperMic{program: *helpers.Capture, route: helpers.Route}
		robot.Microphone = s.mic
	}
	if helpers.Output != nil {
		warnIfMissing(bodies.Speaker)
		s.output = newHelperSpeaker(*helpers.Output)
		robot.Observe(sim.Observer{Speaker: s.output.play})
	}
	return nil
}

// runHelper starts a helper. If it fails, that is logged and the robot runs on.
func (s *Set) runHelper(name string, run func(context.Context, func(string, ...any)) error) {
	ctx, cancel := context.WithCancel(context.Background())
	var task sync.WaitGroup
	task.Go(func() {
		if err := run(ctx, s.log); err != nil && !errors.Is(err, context.Canceled) {
			s.log("audio fault: %s: %v", name, err)
		}
	})
	s.stopHelpers = append(s.stopHelpers, cancel, task.Wait)
}
