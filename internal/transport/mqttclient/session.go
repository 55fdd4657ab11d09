package mqttclient

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
)

const (
	// queueBytes holds about five seconds of a robot's messages.
	queueBytes = 64 << 10
	// readBytes holds the largest frame, so each reaches the robot in one piece.
	readBytes = 1152
	// maxUnansweredPings is how many pings in a row a live broker may miss.
	// Pings are counted, not time, so that a stall of our own process is no failure.
	maxUnansweredPings = 3
)

// session is one connection to the broker.
type session struct {
	socket net.Conn // nil on virtual time
	conn   *outbox.Conn
	input  *mqttwire.Reader
	up     mqttwire.Topic

	pingInterval    time.Duration
	unansweredPings int
}

func newSession(socket net.Conn, upTopic string, pingInterval time.Duration) *session {
	if tcp, ok := socket.(*net.TCPConn); ok {
		// By default the kernel buffers megabytes for each robot, which hides a stall for minutes.
		_ = tcp.SetWriteBuffer(queueBytes)
	}
	s := &session{
		socket:       socket,
		conn:         outbox.New(socket, queueBytes),
		up:           mqttwire.NewTopic(upTopic),
		pingInterval: pingInterval,
	}
	s.input = mqttwire.NewReader(s, readBytes)
	return s
}

// receive passes messages to deliver until the connection ends.
func (s *session) receive(deliver func([]byte)) error {
	s.schedulePing()
	for {
		if err := s.receiveOne(deliver); err != nil {
			return err
		}
	}
}

// receiveOne reads one packet, and acknowledges it if it asks for that.
func (s *session) receiveOne(deliver func([]byte)) error {
	packet, message, err := s.input.Next(deliver)
	if err != nil {
		return err
	}
	// We subscribe at QoS 0, but not every broker lowers a message to match.
	switch message.QoS {
	case 1:
		s.acknowledge(packets.Puback<<4, message.ID)
	case 2:
		s.acknowledge(packets.Pubrec<<4, message.ID)
	}
	if release, ok := packet.(*packets.PubrelPacket); ok {
		s.acknowledge(packets.Pubcomp<<4, release.MessageID)
	}
	return nil
}

func (s *session) acknowledge(header byte, id uint16) {
	s.conn.SendControl([]byte{header, 2, byte(id >> 8), byte(id)})
}

// Read reads from the broker, and pings it whenever the read deadline passes.
// Traffic does not move the deadline, so a packet costs no work on a timer.
func (s *session) Read(p []byte) (int, error) {
	for {
		n, err := s.conn.Read(p)
		if n > 0 {
			s.unansweredPings = 0
			return n, nil // an error that came with the bytes comes again
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return 0, err
		}
		if err := s.ping(); err != nil {
			return 0, err
		}
		s.schedulePing()
	}
}

// ping sends a ping, or fails if too many have gone unanswered.
func (s *session) ping() error {
	if s.unansweredPings == maxUnansweredPings {
		return fmt.Errorf("the broker has not answered pings for %v", maxUnansweredPings*s.pingInterval)
	}
	s.unansweredPings++
	s.conn.SendControl([]byte{packets.Pingreq << 4, 0})
	return nil
}

func (s *session) schedulePing() {
	_ = s.socket.SetReadDeadline(time.Now().Add(s.pingInterval)) // a closed socket fails the read too
}

// close frees the connection; if orderly, after the queued frames and DISCONNECT.
func (s *session) close(orderly bool) {
	if orderly {
		s.conn.SendControl([]byte{packets.Disconnect << 4, 0})
	} else {
		s.conn.Abort()
	}
	s.conn.Close()
}
