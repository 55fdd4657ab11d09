// Package mqttsink is the cheapest MQTT server that a fleet can talk to, for
// tests and benchmarks. It routes nothing: it counts each message, shows it to
// a callback, and lets that answer on the same connection.
package mqttsink

import (
	"context"
	"net"
	"sync/atomic"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
)

const (
	queueBytes = 64 << 10
	readBytes  = 4 << 10
)

// Handler is called when a client connects. The function that it returns, if
// any, gets each payload from that client, on that client's goroutine. The slice
// is only valid during the call, and a payload over 4 KiB comes in pieces.
type Handler func(*Session) func(payload []byte)

// Sink is a listening server for MQTT 3.1.1 at QoS 0.
type Sink struct {
	server   *netaddr.Server
	handler  Handler
	messages atomic.Uint64
}

// Listen starts a sink on addr, as netaddr.Listen reads it. With a nil handler
// it only counts.
func Listen(addr string, handler Handler) (*Sink, error) {
	listener, err := netaddr.Listen(addr)
	if err != nil {
		return nil, err
	}
	s := &Sink{handler: handler}
	s.server = netaddr.Serve(listener, s.serve)
	return s, nil
}

// URL is the tcp://host:port that clients dial.
func (s *Sink) URL() string { return "tcp://" + s.server.Addr() }

// Messages counts the messages received from all clients.
func (s *Sink) Messages() uint64 { return s.messages.Load() }

// Close disconnects every client and waits for the callbacks to return.
func (s *Sink) Close() error {
	s.server.Close()
	return nil
}

// Session is one client's connection.
type Session struct {
	conn  *outbox.Conn
	topic atomic.Pointer[mqttwire.Topic]
}

// Publish sends payload on the topic that the client last subscribed to. It is
// safe from any goroutine and never waits. It returns false if the client has
// not subscribed, or has stopped reading.
func (s *Session) Publish(payload []byte) bool {
	topic := s.topic.Load()
	queued := topic != nil && topic.Publish(s.conn, payload)
	s.conn.Flush()
	return queued
}

func (s *Sink) serve(ctx context.Context, socket net.Conn) {
	session := &Session{conn: outbox.New(socket, queueBytes)}
	defer session.conn.Close()
	defer context.AfterFunc(ctx, session.conn.Interrupt)()

	input := mqttwire.NewReader(session.conn, readBytes)
	deliver := func([]byte) {}
	for {
		packet, _, err := input.Next(deliver)
		if err != nil {
			return
		}
		switch packet := packet.(type) {
		case nil:
			s.messages.Add(1)
		case *packets.ConnectPacket:
			if s.handler != nil {
				if callback := s.handler(session); callback != nil {
					deliver = callback
				}
			}
			session.answer(packets.NewControlPacket(packets.Connack))
		case *packets.SubscribePacket:
			session.subscribe(packet)
		case *packets.PingreqPacket:
			session.answer(packets.NewControlPacket(packets.Pingresp))
		case *packets.DisconnectPacket:
			return
		}
	}
}

func (s *Session) subscribe(request *packets.SubscribePacket) {
	for _, name := range request.Topics {
		topic := mqttwire.NewTopic(name)
		s.topic.Store(&topic)
	}
	granted := packets.NewControlPacket(packets.Suback).(*packets.SubackPacket)
	granted.MessageID, granted.ReturnCodes = request.MessageID, make([]byte, len(request.Topics))
	s.answer(granted)
}

func (s *Session) answer(packet packets.ControlPacket) {
	_ = mqttwire.SendControl(s.conn, packet) // answers hold no strings, so they always encode
}
