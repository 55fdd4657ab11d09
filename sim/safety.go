package sim

import "time"

// SafetyLeft is how long until a board's safety stop, on the board's own clock;
// false if its timer is not running.
func (r *Robot) SafetyLeft(board int) (left time.Duration, running bool) {
	n := &r.nodes[board]
	if !n.running() || n.board.SafetyDue() == Never {
		return 0, false
	}
	return n.board.SafetyDue() - n.now(), true
}
