package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/hooks/auth"
	"github.com/mochi-mqtt/server/v2/listeners"
	"github.com/mochi-mqtt/server/v2/packets"
	"go.bug.st/serial"
)

// askForTeleop is the shell line that makes the test host ask for teleop.
const askForTeleop = "echo {robot_id} > {ready}.new && mv {ready}.new {ready}.teleop"

// testHost is the program "testhost": a hostSession on each of its links.
type testHost struct {
	sync.Mutex
	defect defect
	// fussy makes it as awkward as a correct host can be. It starts slowly,
	// opens its port twice and flushes it, asks for idle before any HELLO, and
	// decodes each MQTT message by itself.
	fussy    bool
	sessions map[string]*hostSession // by robot id; "" for the byte stream
	online   int
	streams  int // how many it has served
}

func testHostMain() {
	h := &testHost{sessions: map[string]*hostSession{}}
	flags := flag.NewFlagSet("testhost", flag.ExitOnError)
	port, tcp := flags.String("port", "", "a serial port"), flags.String("tcp", "", "a byte stream's address")
	broker, serve := flags.String("mqtt", "", "a broker to join"), flags.String("serve", "", "an address to run a broker on")
	flags.StringVar((*string)(&h.defect), "defect", "", "the one thing to get wrong")
	flags.BoolVar(&h.fussy, "fussy", false, "be awkward, but correct")
	_ = flags.Parse(os.Args[1:])
	if h.fussy {
		time.Sleep(time.Second)
	}
	switch {
	case *port != "":
		go h.keepOpen(func() (io.ReadWriteCloser, error) { return h.openSerial(*port) })
	case *tcp != "":
		go h.keepOpen(func() (io.ReadWriteCloser, error) { return net.Dial("tcp", *tcp) })
	}
	var err error
	switch {
	case *broker != "":
		err = h.joinBroker(*broker)
	case *serve != "":
		err = h.runBroker(*serve)
	}
	if err != nil {
		log.Fatal(err)
	}
	interval := 250 * time.Millisecond
	if h.defect == pingsSlowly {
		interval = 400 * time.Millisecond
	}
	for range time.Tick(interval) {
		h.tick()
	}
}

func (h *testHost) tick() {
	request := os.Getenv("ISAAC_SIM_READY") + ".teleop"
	wanted, err := os.ReadFile(request)
	asked := err == nil && os.Remove(request) == nil
	h.Lock()
	defer h.Unlock()
	for robotID, s := range h.sessions {
		s.ping(h.streams > 1)
		if asked && s.mayTeleop && strings.HasPrefix(string(wanted), robotID) && !s.enteredTeleop {
			s.enteredTeleop = h.defect == entersTeleopOnce
			s.send(idMode, 1)
		}
	}
	if online := len(h.sessions); online != h.online {
		h.online = online
		fmt.Println(online, "robots online")
	}
}

func (h *testHost) openSerial(path string) (io.ReadWriteCloser, error) {
	port, err := serial.Open(path, &serial.Mode{BaudRate: 115200})
	if err == nil && h.fussy {
		time.Sleep(100 * time.Millisecond)
		_ = port.ResetInputBuffer() // a port that has gone fails its first read
	}
	return port, err
}

func (h *testHost) keepOpen(open func() (io.ReadWriteCloser, error)) {
	for probing := h.fussy; ; time.Sleep(50 * time.Millisecond) {
		stream, err := open()
		if err != nil {
			continue
		}
		if !probing {
			h.serveStream(stream)
		}
		stream.Close()
		if h.defect == neverComesBack || h.defect == comesBackOnce && h.streams == 2 {
			return
		}
		probing = false
	}
}

func (h *testHost) serveStream(stream io.ReadWriter) {
	s := &hostSession{defect: h.defect, lock: h, write: func(frame []byte) { _, _ = stream.Write(frame) }}
	h.Lock()
	h.streams++
	h.Unlock()
	if h.defect == acknowledgesOnOpening {
		s.send(idHelloAck, 1, 0, 0, 0, 0)
	}
	if h.fussy {
		s.send(idMode, 0)
	}
	for buffer := make([]byte, 4096); ; {
		n, err := stream.Read(buffer)
		h.Lock()
		h.sessions[""] = s
		if err == nil {
			s.input(buffer[:n])
		}
		h.Unlock()
		if err != nil {
			return
		}
	}
}

func (h *testHost) onMessage(topic string, payload []byte, publish func(topic string, frame []byte)) {
	h.Lock()
	defer h.Unlock()
	robotID := strings.Split(topic, "/")[1]
	s := h.sessions[robotID]
	switch {
	case h.defect == ignoresMQTT:
		return
	case s == nil:
		s = &hostSession{defect: h.defect, lock: h, write: func(frame []byte) { publish("isaac/"+robotID+"/down", frame) }}
		h.sessions[robotID] = s
	case h.fussy:
		s.unread = nil
	}
	s.input(payload)
}

func (h *testHost) joinBroker(url string) error {
	client := paho.NewClient(paho.NewClientOptions().AddBroker(url).SetLogger(slog.New(slog.DiscardHandler)))
	if token := client.Connect(); token.Wait() && token.Error() != nil {
		return token.Error()
	}
	client.Subscribe("isaac/+/up", 0, func(_ paho.Client, message paho.Message) {
		h.onMessage(message.Topic(), message.Payload(), func(topic string, frame []byte) { client.Publish(topic, 0, false, frame) })
	})
	return nil
}

func (h *testHost) runBroker(addr string) error {
	server := mochi.New(&mochi.Options{InlineClient: true, Logger: slog.New(slog.DiscardHandler)})
	publish := func(topic string, frame []byte) { _ = server.Publish(topic, frame, false, 0) }
	return errors.Join(
		server.AddHook(new(auth.AllowHook), nil),
		server.Subscribe("isaac/+/up", 1, func(_ *mochi.Client, _ packets.Subscription, message packets.Packet) {
			h.onMessage(message.TopicName, message.Payload, publish)
		}),
		server.AddListener(listeners.NewTCP(listeners.Config{ID: "robots", Address: addr})),
		server.Serve(),
	)
}
