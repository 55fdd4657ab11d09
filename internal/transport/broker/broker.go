// Package broker runs an MQTT broker, mochi, inside the simulator. Hosts connect
// to it over TCP; robots are attached in memory.
package broker

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/hooks/auth"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

const (
	// mochiQueue is in messages. mochi allocates all of it for every client, so
	// it stays short; a backlog waits in the peer's outbox, which grows on demand.
	mochiQueue = 4096
	// statisticsSeconds spaces out the $SYS topics, each round of which stops the
	// world to read memory statistics.
	statisticsSeconds = 10
)

// Broker is a running broker. It accepts any client, whatever its credentials.
type Broker struct {
	mochi   *mochi.Server
	server  server
	stepper *stepper // nil on the real clock
	stopped chan struct{}
	close   func() error

	dropped   atomic.Uint64 // by outboxes and hooks; mochi counts its own
	linkCount atomic.Int64
	// generation changes whenever the subscribers to some topic may have.
	generation atomic.Uint64

	mu      sync.Mutex
	peers   map[string]*peer // the latest connection under each client id
	changed chan struct{}    // closed and replaced with each generation
}

// server accepts a broker's clients, on one of the two clocks.
type server interface {
	Addr() string
	// Close disconnects them all.
	Close()
}

// Start listens on addr, as netaddr.Listen reads it.
func Start(addr string) (*Broker, error) {
	listener, err := netaddr.Listen(addr)
	if err != nil {
		return nil, err
	}
	b, err := newBroker()
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	if err := b.mochi.Serve(); err != nil {
		return nil, fmt.Errorf("cannot start the broker: %w", errors.Join(err, listener.Close(), b.mochi.Close()))
	}
	b.server = netaddr.Serve(listener, b.serve)
	return b, nil
}

// newBroker returns a broker with no server, and with any further hooks.
func newBroker(further ...mochi.Hook) (*Broker, error) {
	capabilities := mochi.NewDefaultServerCapabilities()
	capabilities.MaximumClientWritesPending = mochiQueue
	b := &Broker{
		mochi: mochi.New(&mochi.Options{
			Capabilities:             capabilities,
			ClientNetWriteBufferSize: 1, // one packet a write, as peer.Write needs
			InlineClient:             true,
			Logger:                   slog.New(slog.DiscardHandler),
			SysTopicResendInterval:   statisticsSeconds,
		}),
		stopped: make(chan struct{}),
		peers:   map[string]*peer{},
		changed: make(chan struct{}),
	}
	b.close = sync.OnceValue(b.stop)
	// mochi asks no further hook once one has allowed something, so AllowHook comes last.
	for _, hook := range slices.Concat([]mochi.Hook{&hooks{broker: b}}, further, []mochi.Hook{new(auth.AllowHook)}) {
		if err := b.mochi.AddHook(hook, nil); err != nil {
			return nil, fmt.Errorf("cannot start the broker: %w", errors.Join(err, b.mochi.Close()))
		}
	}
	return b, nil
}

// URL is the tcp://host:port that a client on this machine dials.
func (b *Broker) URL() string { return "tcp://" + b.server.Addr() }

// Dropped counts messages lost because a subscriber fell too far behind, or a
// shared subscription had no member connected, once for each that missed one.
func (b *Broker) Dropped() uint64 {
	return b.dropped.Load() + uint64(atomic.LoadInt64(&b.mochi.Info.MessagesDropped))
}

func (b *Broker) isStopped() bool {
	select {
	case <-b.stopped:
		return true
	default:
		return false
	}
}

// Close ends every robot's session and disconnects every client. It waits at
// most a second for one that has stalled.
func (b *Broker) Close() error { return b.close() }

// stop disconnects the clients before it closes mochi, which would wait for ever
// on a silent or stalled one.
func (b *Broker) stop() error {
	close(b.stopped)
	b.server.Close()
	return b.mochi.Close()
}
