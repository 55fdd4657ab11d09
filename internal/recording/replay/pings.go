package replay

import (
	"slices"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// hostPings returns, in order, the indexes of the PINGs that fed the board's
// safety timer: those that a PONG with the same t_ms shows to have arrived.
//
// Where the profile makes boards ping too, theirs are told apart by seq: a
// board's PING continues the board's count, and a host's gets a PONG that does.
func (r *Recording) hostPings() (indexes []int) {
	type ping struct {
		index       int
		maybeBoards bool
	}
	unanswered := map[uint32]ping{} // by t_ms
	parser := r.profile.NewParser()
	var boardSeq byte // of the board's next frame
	for i, timed := range r.frames {
		seq := timed.frame.Seq()
		continues := seq == boardSeq && !r.goesOnly(timed.frame, protocol.ToBoard)
		if continues || r.goesOnly(timed.frame, protocol.ToHost) {
			boardSeq = seq + 1
		}
		m, _ := parser.Parse(timed.frame) // nil if it is malformed
		switch m := m.(type) {
		case *protocol.Ping:
			// The two clocks can agree, and the board's PING must not displace the host's.
			next := ping{i, continues && r.profile.BoardPing > 0}
			if _, taken := unanswered[m.TimeMs]; !taken || !next.maybeBoards {
				unanswered[m.TimeMs] = next
			}
		case *protocol.Pong:
			// A host's PING can continue the count by chance, and its PONG then has the same seq.
			if p, ok := unanswered[m.TimeMs]; ok && (!p.maybeBoards || seq == r.frames[p.index].frame.Seq()) {
				indexes = append(indexes, p.index)
			}
			delete(unanswered, m.TimeMs)
		}
	}
	slices.Sort(indexes)
	return indexes
}
