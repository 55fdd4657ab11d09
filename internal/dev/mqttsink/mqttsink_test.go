package mqttsink

import (
	"io"
	"strings"
	"testing"

	paho "github.com/eclipse/paho.mqtt.golang"
	"go.uber.org/goleak"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/mqtttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSinkCountsAndAnswersPaho(t *testing.T) {
	sessions := make(chan *Session, 1)
	sink := transporttest.Must(Listen("0", func(session *Session) func([]byte) {
		sessions <- session
		return func(payload []byte) { session.Publish(payload) }
	}))(t)
	defer sink.Close()
	client := mqtttest.Connect(t, sink.URL(), func(options *paho.ClientOptions) { options.SetClientID("robot") })
	session := <-sessions
	if session.Publish([]byte("early")) {
		t.Error("a message was taken before the client subscribed")
	}

	client.Subscribe("down")
	frames := transporttest.Frames(20)
	for _, frame := range frames {
		client.Publish("up", frame)
	}
	client.Expect("down", frames...)
	session.Publish([]byte("unasked"))
	client.Expect("down", []byte("unasked"))
	_ = sink.Close()
	if got := sink.Messages(); got != uint64(len(frames)) {
		t.Errorf("counted %d messages, want %d", got, len(frames))
	}
}

func TestSinkAnswersAPingAndClosesOnDisconnect(t *testing.T) {
	sink := transporttest.Must(Listen("0", nil))(t)
	defer sink.Close()
	conn := transporttest.Dial(t, strings.TrimPrefix(sink.URL(), "tcp://"))
	transporttest.Must(conn.Write([]byte("\xc0\x00\xe0\x00")))(t)
	if got, err := io.ReadAll(conn); string(got) != "\xd0\x00" || err != nil {
		t.Errorf("read %q, %v", got, err)
	}
}
