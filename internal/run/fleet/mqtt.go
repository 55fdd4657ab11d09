package fleet

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

var mqttHint = "hint: no host on MQTT has acknowledged HELLO yet. If yours is subscribed to " + protocol.UpTopic("+") + ", " + profileAdvice

// mqttDriver connects each robot to the user's broker.
func mqttDriver(t *Transports) driver {
	d := driver{link: sim.MQTT, enabled: t.MQTT != nil, descriptors: 1, helloHint: mqttHint, start: startMQTT, describe: describeMQTT}
	if d.enabled {
		d.exclusive = "--mqtt" // two runs' robots would share their topics
	}
	return d
}

func startMQTT(f *Fleet) (service, error) {
	target := f.options.Transports.MQTT
	f.Ready.MQTT = target.URL()
	// The prefix keeps this run's client ids apart from any other's. MQTT 3.1.1
	// promises only ids of up to 23 letters and digits.
	prefix := "isaac" + rand.Text()[:10]
	return service{open: func(index int, entry *ReadyRobot) (transport.Link, error) {
		entry.setTopics()
		id, loop := prefix+strconv.Itoa(index), f.options.Loop
		if loop == nil {
			return trackedLink{mqttclient.New(target, id), &f.attempts}, nil
		}
		if isOnThisMachine(f.Ready.MQTT) {
			id = repeatableClientID(entry)
		}
		return trackedLink{mqttclient.NewStepped(loop, target, id), &f.attempts}, nil
	}}, nil
}

// isOnThisMachine reports whether a broker could be one that the host runs.
func isOnThisMachine(brokerURL string) bool {
	broker, err := url.Parse(brokerURL)
	return err == nil && (broker.Hostname() == "localhost" || net.ParseIP(broker.Hostname()).IsLoopback())
}

// repeatableClientID is the same in every run, since a host's own broker may order
// its clients by their ids. Robots that have the same one share their topics anyway.
func repeatableClientID(robot *ReadyRobot) string {
	return fmt.Sprintf("isaac%.9x", sha256.Sum256([]byte(robot.Name+robot.RobotID)))
}

func (r *ReadyRobot) setTopics() {
	r.Up, r.Down = protocol.UpTopic(r.RobotID), protocol.DownTopic(r.RobotID)
}

func describeMQTT(ready *Ready, robot *ReadyRobot) description {
	values := map[string]string{"mqtt": cmp.Or(ready.MQTT, ready.Broker)}
	if broker, err := url.Parse(values["mqtt"]); err == nil {
		values["mqtt_host"], values["mqtt_port"] = broker.Hostname(), broker.Port()
	}
	return description{
		robotRows:    []row{{"mqtt up", robot.Up}, {"mqtt down", robot.Down}},
		runRows:      []row{{"broker", ready.Broker}, {"dialling", ready.MQTT}},
		placeholders: values,
		advice:       "Subscribe your host to " + protocol.UpTopic("+"),
		hostArgs:     []string{"--mqtt", cmp.Or(ready.Broker, ready.MQTT)},
	}
}
