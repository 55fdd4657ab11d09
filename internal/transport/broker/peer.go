package broker

import (
	"context"
	"io"
	"net"
	"sync/atomic"
	"time"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
)

const (
	// backlogBytes holds over a second of 2,000 robots' messages.
	backlogBytes = 32 << 20
	// gather is the least time between two writes to one busy client.
	gather = 500 * time.Microsecond
	// connectTimeout is how long a new socket may take to send CONNECT.
	connectTimeout = 10 * time.Second
	// leaveGrace lets a connection that is already closing have its last packets
	// read, before a new one under the same client id cuts it off.
	leaveGrace = 20 * time.Millisecond
)

// peer is a client's socket as mochi sees it: its writes never wait.
type peer struct {
	net.Conn
	broker   *Broker
	input    io.Reader
	out      *outbox.Conn
	stepped  *steppedPeer // nil on the real clock
	clientID string
	client   atomic.Pointer[mochi.Client] // set once CONNACK is queued
	ended    chan struct{}                // closed once mochi has cleared up
}

func (b *Broker) serve(ctx context.Context, socket net.Conn) {
	p := &peer{Conn: socket, broker: b, out: outbox.NewGathering(socket, backlogBytes, gather), ended: make(chan struct{})}
	p.input = p.out
	defer p.out.Close()
	defer context.AfterFunc(ctx, p.out.Interrupt)()

	_ = socket.SetReadDeadline(time.Now().Add(connectTimeout)) // mochi replaces it with the keepalive
	p.serve()
}

// serve returns once mochi has finished with the connection.
func (p *peer) serve() {
	b := p.broker
	_ = b.mochi.EstablishConnection("tcp", p) // a client's reason for leaving is not our error
	b.mu.Lock()
	if b.peers[p.clientID] == p {
		delete(b.peers, p.clientID)
	}
	b.mu.Unlock()
	close(p.ended)
}

// connectedClient returns the client with an id, and whether it is on a socket
// that can take messages now.
func (b *Broker) connectedClient(id string) (client *mochi.Client, connected bool) {
	client, known := b.mochi.Clients.Get(id)
	if !known || client.Closed() {
		return nil, false
	}
	p, isSocket := client.Net.Conn.(*peer)
	return client, isSocket && p.client.Load() != nil
}

func (p *peer) Read(data []byte) (int, error) { return p.input.Read(data) }

// Write takes exactly one packet.
func (p *peer) Write(packet []byte) (int, error) {
	if packet[0]>>4 == packets.Publish {
		p.afterPublish(p.out.Send(packet))
	} else {
		p.out.SendControl(packet)
	}
	return len(packet), nil
}

// afterPublish flushes a message, or counts it as dropped if it was not queued.
func (p *peer) afterPublish(queued bool) {
	if !queued {
		p.broker.dropped.Add(1)
	}
	p.out.Flush()
}

// Close ends mochi's reading; the socket is closed after that.
func (p *peer) Close() error {
	p.out.Interrupt()
	return nil
}

// takeID returns once no earlier connection holds clientID. mochi clears up by
// id, so an old connection that left late would take the new one's subscriptions
// with it.
func (p *peer) takeID(clientID string) {
	previous := p.claimID(clientID)
	if previous == nil {
		return
	}
	select {
	case <-previous.ended:
	case <-time.After(leaveGrace):
		previous.cutOff()
		<-previous.ended
	}
}

// claimID makes p the latest connection under clientID, and returns the one before it, or nil.
func (p *peer) claimID(clientID string) (previous *peer) {
	b := p.broker
	p.clientID = clientID
	b.mu.Lock()
	defer b.mu.Unlock()
	previous, b.peers[clientID] = b.peers[clientID], p
	return previous
}

// cutOff disconnects a client whose id another has taken.
func (p *peer) cutOff() {
	if client := p.client.Load(); client != nil {
		_ = p.broker.mochi.DisconnectClient(client, packets.ErrSessionTakenOver) // returns the reason that it is given
	}
	p.out.Interrupt()
}
