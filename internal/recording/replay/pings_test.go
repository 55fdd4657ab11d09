package replay

import (
	"slices"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestOnlyTheHostsAnsweredPingsArePlayed(t *testing.T) {
	type sent struct {
		seq byte
		m   protocol.Message
	}
	ping := func(seq byte, ms uint32) sent { return sent{seq, &protocol.Ping{TimeMs: ms}} }
	pong := func(seq byte, ms uint32) sent { return sent{seq, &protocol.Pong{TimeMs: ms}} }
	sense := sent{9, &protocol.Sense{}} // so the board's next seq is 10
	const boardsPing = "board_ping: 1s"
	for name, c := range map[string]struct {
		profile string
		frames  []sent
		want    []int
	}{
		"lost":                  {"", []sent{sense, ping(1, 5), ping(2, 6), pong(10, 6)}, []int{2}},
		"one PONG a board":      {"", []sent{sense, ping(1, 5), pong(10, 5), pong(11, 5)}, []int{1}},
		"answered out of order": {"", []sent{sense, ping(10, 5), ping(11, 6), pong(10, 6), pong(11, 5)}, []int{1, 2}},
		"the board's":           {boardsPing, []sent{sense, ping(10, 5), pong(1, 5), ping(2, 6), pong(11, 6)}, []int{3}},
		"the same seq":          {boardsPing, []sent{sense, ping(10, 5), pong(10, 5)}, []int{1}},
		"the same t_ms":         {boardsPing, []sent{sense, ping(1, 5), ping(10, 5), pong(11, 5), pong(2, 5)}, []int{1}},
	} {
		r := &Recording{profile: protocol.DefaultProfile()}
		if c.profile != "" {
			r.profile = transporttest.Must(protocol.LoadProfile("profile.yaml", []byte(c.profile)))(t)
		}
		for _, s := range c.frames {
			r.frames = append(r.frames, timedFrame{frame: transporttest.Must(r.profile.Append(nil, s.seq, s.m))(t)})
		}
		if got := r.hostPings(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
