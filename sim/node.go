package sim

import (
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// node is one board in its robot: it joins the board's ports to links.
type node struct {
	robot *Robot
	index int
	board *boards.Board
}

func (n *node) boot() {
	config := &n.robot.config
	transports := make([]bodies.Transport, len(config.Links))
	for i, link := range config.Links {
		transports[i] = link.Transport
	}
	n.board = boards.New(boards.Config{
		Body: config.Body, Index: n.index, Profile: config.Profile, HostLinks: transports,
		Hardware: (*hardware)(n.robot), Outputs: n,
	})
}

func (n *node) nextDue() time.Duration { return n.board.NextDue() }

func (n *node) tick() { n.board.Tick(n.robot.now) }

func (n *node) input(port int, data []byte) { n.board.Input(n.robot.now, port, data) }

// linkAt returns the link on a port, and the direction of what the board writes
// there. The primary's port numbers are the robot's link numbers.
func (n *node) linkAt(port int) (*link, protocol.Direction) {
	if n.index > 0 {
		return &n.robot.links[len(n.robot.config.Links)+n.index-1], protocol.ToHost
	}
	l := &n.robot.links[port]
	if l.isUART() {
		return l, protocol.ToBoard
	}
	return l, protocol.ToHost
}

// Write implements boards.Outputs.
func (n *node) Write(port int, frame protocol.Frame) {
	l, direction := n.linkAt(port)
	if !l.isUART() {
		l.trace(direction, frame)
	}
	l.wire(direction).send(frame)
}

// Received implements boards.Outputs.
func (n *node) Received(port int, frame protocol.Frame) {
	l, outward := n.linkAt(port)
	l.trace(protocol.Both&^outward, frame)
}

// Note implements boards.Outputs.
func (n *node) Note(note boards.Note) {
	event := Event{Kind: note.Kind, Board: n.robot.config.Body.Boards[n.index].ID, Text: note.Text}
	if note.Port != boards.NoPort {
		l, _ := n.linkAt(note.Port)
		event.Link = l.Name
	}
	n.robot.record(event)
}
