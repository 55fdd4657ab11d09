package peripherals

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/cpv1/host"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Helpers are the CPV1 programs of one robot's ears and voice. nil means not.
type Helpers struct {
	Capture, Route, Output *host.Program
	// Log gets states and audio faults, never on a robot's clock.
	Log func(format string, args ...any)
}

// helperTasks run a robot's helpers. One that fails is logged, and the robot goes on.
type helperTasks struct {
	log     func(format string, args ...any)
	mic     *helperMic
	speaker *helperSpeaker
	// stops are in the order of clean-up: the output, and then the route.
	stops []func()
}

func (t *helperTasks) fit(helpers Helpers, robots []sim.Config) error {
	if helpers.Capture == nil && helpers.Output == nil {
		return nil
	}
	if len(robots) != 1 {
		return fmt.Errorf("a cpv1 helper serves one robot, and this run has %d", len(robots))
	}
	robot := &robots[0]
	need := func(role bodies.BoardRole) {
		for i := range robot.Body.Boards {
			if robot.Body.Boards[i].HasRole(role) {
				return
			}
		}
		helpers.Log("%s has no %s, so its helper will be idle; add it to a board's roles", robot.Name(), role)
	}
	t.log = helpers.Log
	if helpers.Capture != nil {
		need(bodies.Microphone)
		t.mic = &helperMic{program: *helpers.Capture, route: helpers.Route}
		robot.Microphone = t.mic
	}
	if helpers.Output != nil {
		need(bodies.Speaker)
		t.speaker = newHelperSpeaker(*helpers.Output)
		robot.Observe(sim.Observer{Speaker: t.speaker.play})
	}
	return nil
}

func (t *helperTasks) start() {
	if t.speaker != nil {
		t.launch("speaker", t.speaker.run)
	}
	if t.mic != nil {
		t.launch("microphone", t.mic.run)
	}
}

func (t *helperTasks) launch(name string, run func(context.Context, func(string, ...any)) error) {
	ctx, cancel := context.WithCancel(context.Background())
	var task sync.WaitGroup
	task.Go(func() {
		if err := run(ctx, t.log); err != nil && !errors.Is(err, context.Canceled) {
			t.log("audio fault: %s: %v", name, err)
		}
	})
	t.stops = append(t.stops, cancel, task.Wait)
}

func (t *helperTasks) close() {
	for _, stop := range t.stops {
		stop()
	}
}
