package fittings

import "github.com/isaac-tools/isaac-sim/sim"

// FitLate gives a robot that joins a running fleet its stored state and the
// voice service. It gets no files.
func (f *Fittings) FitLate(robot *sim.Config) (err error) {
	if robot.Voice = f.voice != nil; f.state != nil {
		robot.Persists = true
		robot.Memory, err = f.state.Load(robot.Name())
	}
	return err
}
