//go:build linux

package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

func benchBroker(l load) error {
	addr, err := freeAddress()
	if err != nil {
		return err
	}
	h := newHost()
	defer h.close()
	// Robots wait for their subscriber, so that the totals can be compared.
	return l.report("--broker", h, l.simulator("--broker", addr.String(), "--await-host"), func() error { return h.subscribe(addr.String()) })
}

func benchMosquitto(l load) error {
	addr, err := freeAddress()
	if err != nil {
		return err
	}
	config := filepath.Join(filepath.Dir(l.binary), "mosquitto.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, "listener %d 127.0.0.1\nallow_anonymous true\n", addr.Port), 0o644); err != nil {
		return err
	}
	broker := exec.Command("mosquitto", "-c", config)
	if err := broker.Start(); err != nil {
		return err
	}
	defer func() { _, _ = broker.Process.Kill(), broker.Wait() }()
	h := newHost()
	defer h.close()
	for giveUp := time.Now().Add(5 * time.Second); h.subscribe(addr.String()) != nil; {
		if time.Now().After(giveUp) {
			return fmt.Errorf("no answer from Mosquitto on %s", addr)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return l.report("Mosquitto", h, l.simulator("--mqtt", addr.String()), nil)
}

// subscribe makes the host one wildcard subscriber of a broker.
func (h *host) subscribe(addr string) error {
	conn, err := dialMQTT(addr, "host")
	if err != nil {
		return err
	}
	request := packets.NewControlPacket(packets.Subscribe).(*packets.SubscribePacket)
	request.MessageID, request.Topics, request.Qoss = 1, []string{protocol.UpTopic("+")}, []byte{0}
	if err := request.Write(conn); err != nil {
		return err
	}
	subscribed := make(chan struct{})
	go h.route(conn, sync.OnceFunc(func() { close(subscribed) }))
	<-subscribed
	return nil
}

// route gives each message to its robot's handler, until the connection ends.
// Messages may overtake the SUBACK, so it also reports that.
func (h *host) route(conn net.Conn, subscribed func()) {
	defer subscribed()
	input, output := bufio.NewReaderSize(conn, 256<<10), outbox.NewGathering(conn, 4<<20, 0)
	handlers, buffer := map[string]func([]byte){}, make([]byte, 2*protocol.MaxFrame)
	for {
		header, _ := input.ReadByte()
		size, err := binary.ReadUvarint(input) // MQTT's remaining length is a varint
		if err == nil {
			_, err = io.ReadFull(input, buffer[:size])
		}
		if err != nil {
			return
		}
		if header>>4 != packets.Publish {
			subscribed()
			continue
		}
		topicEnd := 2 + int(binary.BigEndian.Uint16(buffer))
		handle := handlers[string(buffer[2:topicEnd])]
		if handle == nil {
			topic := string(buffer[2:topicEnd])
			down := mqttwire.NewTopic(protocol.DownTopic(protocol.RobotOfTopic(topic)))
			handle = h.serve(func(frame []byte) {
				down.Publish(output, frame)
				output.Flush()
			})
			handlers[topic] = handle
		}
		handle(buffer[topicEnd:size])
	}
}
