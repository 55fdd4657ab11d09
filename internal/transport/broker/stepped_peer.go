package broker

import (
	"bytes"
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"time"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
	"github.com/isaac-tools/isaac-sim/internal/transport/stepped"
)

// steppedPeer is a client's socket on virtual time. mochi's reader runs as a routine,
// and is given one packet at a time. PUBLISH, the only frequent one, is injected
// instead, which saves two switches of threads.
type steppedPeer struct {
	net.Conn // nil: mochi needs only the methods below, and those of peer
	stepper  *stepper
	peer     *peer
	socket   *stepped.Socket
	task     *stepped.Task
	number   int

	reader   *stepped.Routine
	input    mqttwire.Buffer
	unread   []byte    // of the packet that the reader has been given
	readErr  error     // what the reader gets after that; once set, the connection is over
	deadline time.Time // for the next packet; zero if there is none

	queue    clientQueue // set once CONNECT is accepted
	isQueued bool        // it is in the stepper's queued
}

func (s *stepper) accept(socket *stepped.Socket) {
	s.peerCount++
	p := &steppedPeer{stepper: s, socket: socket, number: s.peerCount, deadline: s.loop.Now().Add(connectTimeout)}
	p.peer = &peer{
		Conn: p, broker: s.broker, input: p, stepped: p,
		out: outbox.NewSteppedGathering(socket, backlogBytes), ended: make(chan struct{}),
	}
	p.reader = stepped.NewRoutine(p.peer.serve)
	p.task = s.loop.NewTask(p.step)
	socket.Notify(p.task)
	p.task.Wake()
	s.peers = append(s.peers, p)
}

func (p *steppedPeer) step() {
	data, err := p.peer.out.Receive()
	p.input.Add(data)
	for p.readErr == nil {
		packet, body := p.input.Next()
		if body == nil {
			if packet != nil || p.startsWrongly() {
				err = packets.ErrMalformedPacket
			}
			break
		}
		p.handle(packet, body)
		p.stepper.settle()
	}
	if err == nil && !p.deadline.IsZero() && !p.stepper.loop.Now().Before(p.deadline) {
		err = os.ErrDeadlineExceeded
	}
	p.task.WakeAt(p.deadline)
	if err != nil {
		p.end(err)
		p.stepper.settle()
	}
}

// startsWrongly reports whether the first packet, which has not all come, is other than CONNECT.
func (p *steppedPeer) startsWrongly() bool {
	rest := p.input.Rest()
	return p.peer.client.Load() == nil && len(rest) > 0 && rest[0]>>4 != packets.Connect
}

func (p *steppedPeer) handle(packet, body []byte) {
	client := p.peer.client.Load()
	if message, ok := decodePublish(client, packet[0], body); !ok {
		p.unread = packet
		if p.reader.Resume() {
			p.end(net.ErrClosed)
		}
		if packet[0]>>4 == packets.Subscribe {
			p.queue.sortByTopic()
		}
	} else if err := p.stepper.broker.mochi.InjectPacket(client, message); err != nil || client.Closed() {
		p.end(net.ErrClosed)
	}
	if client = p.peer.client.Load(); client != nil {
		p.deadline = time.Time{}
		if seconds := time.Duration(client.State.Keepalive); seconds > 0 {
			p.deadline = p.stepper.loop.Now().Add((seconds + seconds/2) * time.Second) // as in mochi
		}
	}
}

// decodePublish reports false for any other packet, and for one that mochi would refuse.
func decodePublish(client *mochi.Client, header byte, body []byte) (message packets.Packet, ok bool) {
	if client == nil || header>>4 != packets.Publish || message.FixedHeader.Decode(header) != nil {
		return message, false
	}
	message.ProtocolVersion, message.FixedHeader.Remaining = client.Properties.ProtocolVersion, len(body)
	body = bytes.Clone(body) // mochi's strings share its memory, and it may keep them
	ok = message.PublishDecode(body) == nil && message.PublishValidate(math.MaxUint16) == packets.CodeSuccess
	return message, ok
}

// end has mochi clear up as after a failed read, and closes the socket.
func (p *steppedPeer) end(cause error) {
	if p.readErr != nil {
		return
	}
	p.readErr = cause
	p.reader.Resume()
	p.task.Stop()
	p.peer.out.Close()
	p.stepper.peers = slices.DeleteFunc(p.stepper.peers, func(other *steppedPeer) bool { return other == p })
}

// admit runs in the reader, for a CONNECT that mochi accepts. An earlier connection under the
// client's id needs no grace, as it has had its turn in this Poll.
func (p *steppedPeer) admit(client *mochi.Client) {
	if client.Properties.Props.AssignedClientID != "" { // mochi makes it from the real time
		client.ID = "isaac-sim-assigned-" + strconv.Itoa(p.number)
		client.Properties.Props.AssignedClientID = client.ID
	}
	if previous := p.peer.claimID(client.ID); previous != nil {
		previous.cutOff()
		previous.stepped.end(outbox.ErrInterrupted)
	}
	p.stepper.resume(client.ID)
	p.queue.takeOver(client)
}

func (p *steppedPeer) writeQueued() {
	p.isQueued = false
	p.queue.write()
}

// Read runs in the reader, and yields until it is given a packet or an error.
func (p *steppedPeer) Read(into []byte) (int, error) {
	for len(p.unread) == 0 {
		if p.readErr != nil {
			return 0, p.readErr
		}
		p.reader.Yield()
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

func (p *steppedPeer) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(p.socket.Peer()) }

// SetDeadline ignores mochi's deadline, which is in real time.
func (*steppedPeer) SetDeadline(time.Time) error { return nil }
