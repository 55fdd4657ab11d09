// This is a host in Go. Usage: go PORT HASH. If PORT is tcp://HOST:PORT, it runs
// an MQTT broker there, as the Isaac agent does, and serves every robot that joins.
package main

import (
	"encoding/hex"
	"errors"
	"log"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"time"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/hooks/auth"
	"github.com/mochi-mqtt/server/v2/listeners"
	"github.com/mochi-mqtt/server/v2/packets"

	"github.com/isaac-tools/isaac-sim/protocol"
)

var profile = protocol.DefaultProfile()

// serve spins one robot at random speeds, until its inbox is closed.
func serve(inbox <-chan []byte, write func(frame []byte)) {
	var (
		decoder protocol.Decoder
		seq     byte
		driving bool
	)
	send := func(message protocol.Message) {
		frame, err := profile.Append(nil, seq, message)
		if err != nil {
			log.Fatal(err)
		}
		seq++
		write(frame)
	}
	parser, pings := profile.NewParser(), time.Tick(250*time.Millisecond)
	for {
		select {
		case now := <-pings:
			send(&protocol.Ping{TimeMs: uint32(now.UnixMicro())})
			if power := 300 + rand.IntN(600); driving {
				send(&protocol.CmdActuator{Entries: []protocol.Entry{{Index: 0, Value: power}, {Index: 1, Value: -power}}})
			}
		case data, open := <-inbox:
			if !open {
				return
			}
			for frame, rest := decoder.Next(data); frame != nil; frame, rest = decoder.Next(rest) {
				message, _ := parser.Accept(frame, protocol.ToHost)
				if hello, ok := message.(*protocol.Hello); ok {
					send(&protocol.HelloAck{ProtoVer: protocol.Version, HostTimeMs: uint32(time.Now().UnixMicro())})
					if driving = strings.HasSuffix(os.Args[2], hex.EncodeToString(hello.BodyHash[:])); driving {
						send(&protocol.CmdMode{Mode: protocol.ModeTeleop})
					}
				}
			}
		}
	}
}

func servePort(path string) error {
	port, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	defer port.Close()
	inbox := make(chan []byte)
	defer close(inbox)
	go serve(inbox, func(frame []byte) { _, _ = port.Write(frame) }) // the next read fails too
	for {
		buffer := make([]byte, 512)
		n, err := port.Read(buffer)
		if err != nil {
			return err
		}
		inbox <- buffer[:n]
	}
}

func runBroker(addr string) error {
	server := mochi.New(&mochi.Options{InlineClient: true, Logger: slog.New(slog.DiscardHandler)})
	messages := make(chan packets.Packet, 1024)
	if err := errors.Join(
		server.AddHook(new(auth.AllowHook), nil),
		server.Subscribe(protocol.UpTopic("+"), 1, func(_ *mochi.Client, _ packets.Subscription, message packets.Packet) { messages <- message }),
		server.AddListener(listeners.NewTCP(listeners.Config{ID: "robots", Address: addr})),
		server.Serve(),
	); err != nil {
		return err
	}
	inboxes := map[string]chan []byte{}
	for {
		message := <-messages
		robot := protocol.RobotOfTopic(message.TopicName)
		if inboxes[robot] == nil {
			inboxes[robot] = make(chan []byte, 16)
			go serve(inboxes[robot], func(frame []byte) { _ = server.Publish(protocol.DownTopic(robot), frame, false, 0) })
		}
		inboxes[robot] <- message.Payload
	}
}

func main() {
	if addr, ok := strings.CutPrefix(os.Args[1], "tcp://"); ok {
		log.Fatal(runBroker(addr))
	}
	for {
		log.Print(servePort(os.Args[1]))
		time.Sleep(500 * time.Millisecond)
	}
}
