package sim

import (
	"errors"

	"github.com/isaac-tools/isaac-sim/boards"
)

// Memory is what the primary board has stored.
func (r *Robot) Memory() boards.Memory { return r.memory }

// stored ends the Persist effect. The robot has at most one under way.
func (r *Robot) stored(err error) error {
	if r.writing == nil {
		return errors.New("the robot is not storing anything")
	}
	if err == nil {
		r.memory = *r.writing
	}
	r.writing = nil
	primary := &r.nodes[0]
	primary.giveAnswer(func(board *boards.Board) { board.Stored(primary.now(), err) })
	r.applyFaults() // a board that lost power meanwhile has waited for this to boot again
	return nil
}
