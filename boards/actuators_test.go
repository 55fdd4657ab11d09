package boards_test

import (
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func commands(r *simtest.Rig) []int {
	values := make([]int, len(r.Robot.Body().Actuators))
	for i := range values {
		values[i] = r.Command(i)
	}
	return values
}

func TestModesDecideWhoDrives(t *testing.T) {
	r := simtest.New(t, "isaac")
	wantErr(t, "at boot", r.Send(simtest.Actuate(0, 500)), 4)
	for _, mode := range []protocol.Mode{protocol.ModeTeleop, protocol.ModeCalibrate, protocol.ModeSkill, protocol.ModeIdle} {
		r.Send(&protocol.CmdMode{Mode: mode})
		want(t, "commands on entering "+mode.String(), commands(r), []int{0, 0, 0})
		if replies := r.Send(simtest.Actuate(0, 500)); mode == protocol.ModeTeleop || mode == protocol.ModeCalibrate {
			r.Send(&protocol.CmdMode{Mode: mode})
			want(t, "commands in "+mode.String(), commands(r), []int{500, 0, 0})
		} else {
			wantErr(t, mode.String(), replies, 4)
		}
	}
	wantErr(t, "mode 4", r.Send(&protocol.CmdMode{Mode: 4}), 8)
}

func TestCommandsAreClampedAndKept(t *testing.T) {
	r := simtest.New(t, "isaac")
	r.Send(simtest.Teleop(0, 32767, 1, -1001, 2, 3000)...)
	want(t, "high", commands(r), []int{1000, -1000, 2500})
	r.Send(simtest.Actuate(2, -5))
	want(t, "low", commands(r), []int{1000, -1000, 500})
	r.Send(simtest.Actuate(2, 0))
	want(t, "a limp servo", commands(r), []int{1000, -1000, 0})
	wantErr(t, "bad index", r.Send(simtest.Actuate(0, 1, 3, 1)), 3)
	want(t, "after a refused frame", commands(r), []int{1000, -1000, 0})
	r.Send(&protocol.CmdStop{})
	want(t, "stopped", commands(r), []int{0, 0, 0})
}

func TestSafetyStopComesAfterExactly500ms(t *testing.T) {
	for _, last := range []protocol.Message{&protocol.Ping{}, simtest.Actuate(1, 0)} {
		r := simtest.New(t, "isaac")
		r.Send(simtest.Teleop(0, 500)...)
		r.Run(333 * ms)
		r.Send(last)
		r.Run(300 * ms)
		r.Send(ack, &protocol.CmdMode{Mode: protocol.ModeTeleop}) // neither feeds the timer
		r.Run(200*ms - 1)
		want(t, "just before", r.Command(0), 500)
		r.Run(1)
		want(t, "at 500 ms", r.Command(0), 0)
		r.Run(3 * s)
		logs, times := simtest.All[*protocol.Log](r.Tap)
		want(t, "LOG times", times, []time.Duration{833 * ms})
		want(t, "level", logs[0].Level, protocol.LevelWarn)
		r.Send(simtest.Actuate(0, 300))
		want(t, "still in teleop", r.Command(0), 300)
	}
}

func TestCalibrateHasNoSafetyStop(t *testing.T) {
	r := simtest.New(t, "isaac")
	r.Send(&protocol.CmdMode{Mode: protocol.ModeTeleop}, &protocol.CmdMode{Mode: protocol.ModeCalibrate}, simtest.Actuate(0, 500))
	r.Run(2 * s)
	want(t, "command", r.Command(0), 500)
}
