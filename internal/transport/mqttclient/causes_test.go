package mqttclient

import (
	"strings"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

func TestABrokerThatClosesUnansweredMayBeFull(t *testing.T) {
	listener := listen(t)
	link := newLink(t, listener.Addr().String(), "")
	turnAway := func() {
		broker := accept(t, listener)
		hear[*packets.ConnectPacket](broker)
		_ = broker.Close()
	}
	robot := open(t, link, "0x1")
	turnAway()
	expectCause(t, robot.AwaitDown(1), "limit of connections")

	robot.Open("0x1")
	_ = accept(t, listener).welcome().Close()
	_ = robot.AwaitDown(2)
	robot.Open("0x1")
	turnAway()
	cause := robot.AwaitDown(3)
	if expectCause(t, cause, "limit of connections"); strings.Contains(cause.Error(), "TLS") {
		t.Errorf("a broker that has answered without TLS gives %q", cause)
	}
}
