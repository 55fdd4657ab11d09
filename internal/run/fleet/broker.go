package fleet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/broker"
	"github.com/isaac-tools/isaac-sim/sim"
)

// brokerDriver attaches the robots to a broker inside this process. To a host
// it is like any other broker, so describeMQTT covers it.
func brokerDriver(t *Transports) driver {
	d := listenerDriver("broker", bodies.WiFiMQTT, t.Broker)
	d.helloHint, d.start = mqttHint, startBroker
	d.enableFor = func(names []string) {
		if t.MQTT == nil && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, sim.MQTT.Name) }) {
			t.Broker = cmp.Or(t.Broker, freePort)
		}
	}
	return d
}

func startBroker(f *Fleet) (_ service, err error) {
	var b *broker.Broker
	if loop := f.options.Loop; loop != nil {
		b, err = broker.StartStepped(loop, f.options.Transports.Broker)
	} else {
		b, err = broker.Start(f.options.Transports.Broker)
	}
	if err != nil {
		return service{}, flagError("--broker", err)
	}
	f.Ready.Broker = b.URL()
	return service{shared: b, dropped: b.Dropped, open: func(_ int, entry *ReadyRobot) (transport.Link, error) {
		entry.setTopics()
		if f.options.AwaitHost {
			return b.NewWaitingLink(), nil
		}
		return b.NewLink(), nil
	}}, nil
}
