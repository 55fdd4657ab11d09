//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// The baselines simulate nothing. They send frames of the sizes that isaac.yaml does.
var (
	cannedHello = encode(&protocol.Hello{ProtoVer: protocol.Version})
	cannedSense = encode(&protocol.Sense{Readings: []protocol.Reading{{Kind: 3}, {Kind: 4}, {Kind: 4}, {Kind: 4}, {Kind: 4}}})
	cannedEnc   = encode(&protocol.Enc{Entries: make([]protocol.Entry, 2)})
)

// tickSlots is how many groups a baseline's ticks are spread over: one a millisecond.
const tickSlots = 20

// cannedRobot is one connection of a baseline.
type cannedRobot struct {
	tick  func() // sends SENSE and ENC
	close func()
}

// runBaseline connects robots, ticks them at 50 Hz until SIGTERM, and prints
// how many messages they sent. args are the broker's URL and their number.
func runBaseline(args []string, connect func(url, id string, sent *atomic.Int64) (cannedRobot, error)) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	count, err := strconv.Atoi(args[1])
	fmt.Println("started")
	var sent atomic.Int64
	robots := make([]cannedRobot, count)
	for i := 0; i < count && err == nil; i++ {
		robots[i], err = connect(args[0], fmt.Sprintf("0x%064x", i), &sent)
	}
	if err != nil {
		return err
	}
	// After a delay, at most one round is made up.
	for start, slot := time.Now(), 0; ctx.Err() == nil; slot++ {
		time.Sleep(time.Duration(slot)*time.Millisecond - time.Since(start))
		for late := int(time.Since(start)/time.Millisecond) - slot; late > tickSlots; late -= tickSlots {
			slot += tickSlots
		}
		for i := slot % tickSlots; i < count; i += tickSlots {
			robots[i].tick()
		}
	}
	var closing sync.WaitGroup
	for _, robot := range robots {
		closing.Go(robot.close)
	}
	closing.Wait()
	fmt.Println(sent.Load(), "sent")
	return nil
}

// connectPaho connects with paho's full client, with its logger off.
func connectPaho(url, id string, sent *atomic.Int64) (robot cannedRobot, err error) {
	client := mqtt.NewClient(mqtt.NewClientOptions().AddBroker(url).SetClientID(id[len(id)-8:]).
		SetAutoReconnect(false).SetLogger(slog.New(slog.DiscardHandler)))
	up := protocol.UpTopic(id)
	var closed atomic.Bool
	publish := func(frame []byte) {
		if !closed.Load() {
			sent.Add(1)
			client.Publish(up, 0, false, frame)
		}
	}
	if token := client.Connect(); token.Wait() && token.Error() != nil {
		return robot, token.Error()
	}
	client.Subscribe(protocol.DownTopic(id), 0, func(_ mqtt.Client, message mqtt.Message) {
		if frame := protocol.Frame(message.Payload()); protocol.DefaultProfile().Is(frame, protocol.TypePing) {
			pong, _ := protocol.DefaultProfile().ID(protocol.TypePong)
			publish(protocol.AppendFrame(nil, pong, 0, frame.Payload()))
		}
	}).Wait()
	publish(cannedHello)
	return cannedRobot{
		tick:  func() { publish(cannedSense); publish(cannedEnc) },
		close: func() { closed.Store(true); time.Sleep(time.Second); client.Disconnect(1000) },
	}, nil
}

func publishPacket(topic string, frame []byte) string {
	packet := packets.NewControlPacket(packets.Publish).(*packets.PublishPacket)
	packet.TopicName, packet.Payload = topic, frame
	var encoded strings.Builder
	_ = packet.Write(&encoded) // a strings.Builder cannot fail
	return encoded.String()
}

// dialMQTT connects with no library but for the CONNECT packet.
func dialMQTT(url, clientID string) (net.Conn, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "tcp://"))
	if err != nil {
		return nil, err
	}
	hello := packets.NewControlPacket(packets.Connect).(*packets.ConnectPacket)
	hello.ProtocolName, hello.ProtocolVersion, hello.CleanSession, hello.ClientIdentifier = "MQTT", 4, true, clientID
	if err = hello.Write(conn); err == nil {
		_, err = packets.ReadPacket(conn)
	}
	return conn, err
}

// connectBare gives the least possible cost: one write a tick of bytes made beforehand. It never
// subscribes, so it gets and answers no pings.
func connectBare(url, id string, sent *atomic.Int64) (robot cannedRobot, err error) {
	conn, err := dialMQTT(url, id[len(id)-8:])
	if err != nil {
		return robot, err
	}
	up := protocol.UpTopic(id)
	both := []byte(publishPacket(up, cannedSense) + publishPacket(up, cannedEnc))
	sent.Add(1)
	_, err = io.WriteString(conn, publishPacket(up, cannedHello))
	return cannedRobot{
		tick: func() {
			sent.Add(2)
			_, _ = conn.Write(both) // a failure shows as loss
		},
		close: func() { conn.Close() },
	}, err
}
