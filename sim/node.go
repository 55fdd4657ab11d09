package sim

import (
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Board is the firmware at the end of a robot's links. The modelled
// *boards.Board is one. Times are on the board's own clock, which starts at its boot.
type Board interface {
	// Input takes bytes that arrive on a port, and does not keep them.
	Input(now time.Duration, port int, data []byte)
	// LinkUp and LinkDown bracket a session on a port towards the host.
	LinkUp(now time.Duration, port int)
	LinkDown(port int)
	// HostFlushed reports that the host on a port discarded its unread input.
	HostFlushed(now time.Duration, port int)
	// Tick runs the board's timers. NextDue is when it next needs to, or Never.
	Tick(now time.Duration)
	NextDue() time.Duration
}

// node is one board in its robot. It gives the board power and a clock, and
// joins its ports to links.
type node struct {
	robot    *Robot
	index    int
	firmware Board         // nil while off
	board    *boards.Board // the same, if it is the modelled one
	quirks   boards.Quirks
	boots    int
	hung     bool
	clock    boardClock
	crystal  float64 // the rate of its clock, without faults
	// answers are those from outside that came while the board hung.
	answers []func(*boards.Board)
}

// boardClock maps the robot's time to a board's, which starts at each boot and
// may run at another rate.
type boardClock struct {
	robotBase, boardBase time.Duration
	rate                 float64
}

func (c *boardClock) boardTime(robotTime time.Duration) time.Duration {
	if c.rate == 1 {
		return c.boardBase + robotTime - c.robotBase
	}
	return c.boardBase + time.Duration(float64(robotTime-c.robotBase)*c.rate)
}

// robotTime is a time by which the board's clock has reached boardTime.
func (c *boardClock) robotTime(boardTime time.Duration) time.Duration {
	switch elapsed := boardTime - c.boardBase; {
	case boardTime == Never:
		return Never
	case c.rate == 1:
		return c.robotBase + elapsed
	default:
		exact := float64(elapsed) / c.rate
		return c.robotBase + time.Duration(math.Ceil(exact+math.Abs(exact)*1e-15)) + 1
	}
}

func (n *node) now() time.Duration { return n.clock.boardTime(n.robot.now) }

func (n *node) setClockRate(rate float64) { n.clock = boardClock{n.robot.now, n.now(), rate} }

func (n *node) running() bool { return n.firmware != nil && !n.hung }

func (n *node) setPower(on bool) {
	// The primary waits for a write that it began before it lost power, to boot with the result.
	if on && n.firmware == nil && (n.index > 0 || n.robot.writing == nil) {
		n.boot()
	} else if !on && n.firmware != nil {
		n.powerOff()
	}
}

func (n *node) boot() {
	r := n.robot
	n.boots++
	if n.boots > 1 {
		r.metrics.Counters[metrics.Reboots]++
		n.Note(boards.Note{Kind: Booted, Port: boards.NoPort, Text: "booted"})
	}
	n.clock.robotBase, n.clock.boardBase = r.now, 0
	if r.config.NewBoard != nil {
		n.firmware = r.config.NewBoard(n.index, n)
		return
	}
	var stored boards.Memory
	if n.index == 0 {
		stored = r.memory
	}
	config := boards.Config{
		Body: r.config.Body, Index: n.index, Profile: r.config.Profile, HostLinks: r.config.Transports(),
		Hardware: (*hardware)(r), Outputs: n, Quirks: &n.quirks, Stored: stored, Voice: r.config.Voice,
	}
	if r.showsPassages {
		config.OnSkip = n.showSkipped
	}
	n.board = boards.New(config)
	n.firmware = n.board
}

// Transports lists the transport of each of Links.
func (c *Config) Transports() []bodies.Transport {
	transports := make([]bodies.Transport, len(c.Links))
	for i, link := range c.Links {
		transports[i] = link.Transport
	}
	return transports
}

func (n *node) powerOff() {
	n.firmware, n.board, n.answers = nil, nil, nil
	n.quirks.TimeOffsetMs, n.quirks.BootWarning = 0, ""
	for _, actuator := range n.robot.config.Body.Boards[n.index].Actuators {
		n.robot.physics.Command(actuator, 0)
	}
	if n.index == 0 {
		n.robot.calling = false
		for i := range n.robot.config.Links {
			n.robot.links[i].forgetBoard()
		}
	}
}

func (n *node) nextDue() time.Duration {
	if !n.running() {
		return Never
	}
	return n.clock.robotTime(n.firmware.NextDue())
}

func (n *node) input(port int, data []byte) {
	if n.running() {
		n.firmware.Input(n.now(), port, data)
	}
}

// giveAnswer gives the board an answer from outside, as soon as it runs. A board
// that is off never gets it.
func (n *node) giveAnswer(answer func(*boards.Board)) {
	if n.board != nil {
		n.answers = append(n.answers, answer)
		n.deliverAnswers()
	}
}

func (n *node) deliverAnswers() {
	for n.running() && len(n.answers) > 0 {
		answer := n.answers[0]
		n.answers = n.answers[1:]
		answer(n.board)
	}
}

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
	if n.robot.showsPassages {
		l.noteAnswer(frame)
	}
	if n.robot.manual != nil && l.keptFromHost(frame) {
		return
	}
	if !l.isUART() {
		l.measureSent(frame)
		l.showFrame(direction, frame)
	}
	if len(n.robot.active) > 0 {
		n.countAlteredHello(frame)
	}
	l.wire(direction).send(frame)
}

// Missed implements boards.Outputs. A port that no host has ever opened misses
// nothing while a host is on another link.
func (n *node) Missed(port int) {
	if l, _ := n.linkAt(port); l.sessions > 0 || l.dials() || !n.robot.Connected() {
		n.robot.metrics.Counters[metrics.LinkDownDrops]++
	}
}

// Received implements boards.Outputs.
func (n *node) Received(port int, frame protocol.Frame) {
	l, outward := n.linkAt(port)
	if !l.isUART() {
		l.measureReceived(frame)
	}
	l.showFrame(protocol.Both&^outward, frame)
	if n.robot.showsPassages {
		l.wire(protocol.Both &^ outward).beginHandling(frame)
	}
}

// Note implements boards.Outputs.
func (n *node) Note(note boards.Note) {
	r := n.robot
	event := Event{Kind: note.Kind, Board: r.config.Body.Boards[n.index].ID, Text: note.Text}
	if counter, counted := counterOf[note.Kind]; counted && r.manual == nil {
		r.metrics.Counters[counter]++
	}
	if note.Port != boards.NoPort {
		l, _ := n.linkAt(note.Port)
		if note.Kind == boards.HelloUnanswered && l.boardSession == lentSession {
			return // No host is there to answer.
		}
		event.Link = l.Name
		if note.Kind == boards.Acknowledged && !l.isUART() {
			l.measureAcknowledged()
		}
	}
	r.record(event)
	if note.Kind == boards.ConsentWanted && r.config.AutoConsent {
		r.consentSoon()
	}
}

// SafetyLeft is how long until a board's safety stop, on the board's own clock;
// false if its timer is not running.
func (r *Robot) SafetyLeft(board int) (left time.Duration, running bool) {
	n := &r.nodes[board]
	if n.hung || n.board == nil || n.board.SafetyDue() == Never {
		return 0, false
	}
	return n.board.SafetyDue() - n.now(), true
}
