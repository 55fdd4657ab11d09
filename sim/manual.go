package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

const (
	// manualPeriod is how often a manual drive repeats its commands.
	manualPeriod = 100 * time.Millisecond
	// lentSession is the boardSession of a link whose port is open only to a manual drive.
	lentSession = -1
)

// manualDrive stands in for a host while there is none. Its frames pass the link's
// faults and the firmware. It leaves HELLO unanswered, so that the handshake, and the
// LOG lines that wait for it, are still there for a real host.
type manualDrive struct {
	link     *link
	commands []protocol.Entry
	seq      byte
}

// hasHost reports whether a host is on the link. A session that the robot dialled
// reaches only a broker, so there a host must also have been heard lately.
func (l *link) hasHost() bool {
	heardAt := l.presence.heardAt
	return l.up && (!l.dials() || heardAt > 0 && l.robot.now-heardAt <= l.presence.limit())
}

// manualLink returns the link that a new manual drive would use, or why there is none.
func (r *Robot) manualLink() (*link, error) {
	var free *link
	for i := range r.config.Links {
		switch l := &r.links[i]; {
		case l.hasHost():
			return nil, fmt.Errorf("a host is attached on %s, and only it may drive", l.Name)
		case !l.kind.ForSetup && (free == nil || free.blocked && !l.blocked):
			free = l
		}
	}
	if free == nil {
		return nil, errors.New("the robot has no link that carries commands, as USB and MQTT do")
	}
	if free.blocked && r.manual == nil { // A drive in force outlasts the fault.
		return nil, fmt.Errorf("%s is unplugged, or has no power or network, so no command would arrive", free.Name)
	}
	return free, nil
}

func (r *Robot) driveManually(commands []protocol.Entry) error {
	if len(commands) == 0 {
		r.endManualDrive()
		return nil
	}
	l, err := r.manualLink()
	switch {
	case err != nil:
		return err
	case r.manual == nil:
		r.manual = &manualDrive{link: l, commands: slices.Clone(commands)}
		r.manual.repeat()
	case !slices.Equal(r.manual.commands, commands):
		r.manual.commands = slices.Clone(commands)
		r.manual.command()
	}
	return nil
}

func (m *manualDrive) repeat() {
	if r := m.link.robot; r.manual == m {
		m.command()
		r.after(manualPeriod, m.repeat)
	}
}

// command sends what keeps every board in teleop with the commands in force.
func (m *manualDrive) command() {
	l, r := m.link, m.link.robot
	if l.blocked {
		return
	}
	if !l.up && l.boardSession != lentSession {
		m.openPort()
	}
	drops := r.metrics.Counters[metrics.FaultDrops] // A fault that takes these frames costs a host nothing.
	for i := range r.nodes {
		if board := r.nodes[i].board; board != nil && board.Status().Mode != protocol.ModeTeleop {
			m.send(&protocol.CmdMode{Mode: protocol.ModeTeleop}, l.toBoard.send)
			break
		}
	}
	for entries := range slices.Chunk(m.commands, max(1, r.config.Profile.Capacity(protocol.TypeCmdActuator))) {
		m.send(&protocol.CmdActuator{Entries: entries}, l.toBoard.send)
	}
	// Only a PING feeds the safety timer of a secondary that has no actuators.
	m.send(&protocol.Ping{TimeMs: uint32(r.now / time.Millisecond)}, l.toBoard.send)
	r.metrics.Counters[metrics.FaultDrops] = drops
}

// openPort gives the primary a fresh session on a link that has none.
func (m *manualDrive) openPort() {
	if primary := &m.link.robot.nodes[0]; primary.running() {
		m.link.boardSession = lentSession
		primary.firmware.LinkUp(primary.now(), m.link.index)
	}
}

// send leaves out a message that the profile cannot encode.
func (m *manualDrive) send(message protocol.Message, write func([]byte)) {
	if frame, err := m.link.robot.config.Profile.Append(nil, m.seq, message); err == nil {
		m.seq++
		write(frame)
	}
}

// endManualDrive leaves the boards idle. That last command passes no fault, or a
// host could inherit turning wheels and a safety stop.
func (r *Robot) endManualDrive() {
	m := r.manual
	if m == nil {
		return
	}
	l := m.link
	l.toBoard.reset()
	if !l.up {
		m.openPort() // which also discards any frame that a fault left unfinished
	}
	m.send(&protocol.CmdMode{Mode: protocol.ModeIdle}, func(frame []byte) { r.nodes[0].input(l.index, frame) })
	l.syncBoardSession()
	r.manual = nil
}

// keptFromHost takes a frame that the primary wrote only because of the manual
// drive in force, and reports whether it did. Such a frame is shown, but is not sent.
func (l *link) keptFromHost(frame protocol.Frame) bool {
	r := l.robot
	if r.manual.link != l {
		return false
	}
	switch t, _ := r.config.Profile.Type(frame.ID()); {
	case t == protocol.TypePong || t == protocol.TypeNack || t == protocol.TypeErr:
	case l.up:
		return false
	case t == protocol.TypeHello:
		return true
	default:
		r.nodes[0].Missed(l.index) // as it would be with the port closed
	}
	l.showFrame(protocol.ToHost, frame)
	l.toHost.showEnd(transit{data: frame}, 0)
	return true
}

func (l *valueList) addManualDrive() {
	l.of("manual", "manual")
	l.flag("driving", "It is being driven by hand, from the dashboard or the API.", func(r *Robot) bool { return r.manual != nil })
	l.flag("allowed", "It can be driven by hand: no host is attached, and a link carries commands.", func(r *Robot) bool {
		_, err := r.manualLink()
		return err == nil
	})
}
