package control

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// serveWitnessed runs robots of one body in the shared hall, as a run with a dashboard would.
func serveWitnessed(t *testing.T, body string, count int) api {
	server := witnessedServer(t, body, count)
	return api{Server: server, t: t, client: transporttest.Must(NewClient(server.URL(), ""))(t)}
}

func witnessedServer(t testing.TB, body string, count int) *Server {
	server, world := transporttest.Must(Listen(":0", ""))(t), transporttest.Must(worlds.Load(nil, "hall"))(t)
	options := fleet.Options{Transports: fleet.Transports{TCP: ":0"}, Witnessed: true}
	config := sim.Config{Body: simtest.Body(t, body), Profile: protocol.DefaultProfile(), Links: options.Transports.Links(), World: world, Arena: sim.NewArena(world)}
	for config.Number = range count {
		options.Robots = append(options.Robots, config)
	}
	robots := transporttest.Must(fleet.Start(options))(t)
	server.Serve(Run{Fleet: robots})
	t.Cleanup(func() {
		server.Close()
		_ = robots.Close()
	})
	return server
}

func TestADriveAndAHoldEndUnlessRepeated(t *testing.T) {
	a := serveWitnessed(t, "isaac", 1)
	const robot = "/api/robots/isaac-0"
	a.want("POST "+robot+"/drive", "{left: 500, neck: 0}", http.StatusOK)
	a.want("POST "+robot+"/hold?button=a", "", http.StatusOK)
	a.await("GET "+robot, `"a.pressed":false`)
	a.await("GET "+robot, `"manual.driving":false`)
	a.want("GET "+robot, "", http.StatusOK, `"left.command":0,`, `"safety_stops":0,`)
}

func TestADriveOrAHoldIsRefusedWithItsCause(t *testing.T) {
	a := serveWitnessed(t, "isaac", 1)
	const robot = "POST /api/robots/isaac-0"
	a.want(robot+"/drive", "", http.StatusBadRequest, "nothing to drive")
	a.want(robot+"/drive", "{lef: 1}", http.StatusBadRequest, "left")
	a.want(robot+"/drive", "{left: 1001}", http.StatusBadRequest, "1000")
	a.want(robot+"/drive", "{left: fast}", http.StatusBadRequest, "fast")
	a.want(robot+"/hold?button=imu", "", http.StatusBadRequest, "talk")
	a.attach()
	a.want(robot+"/drive", "{left: 500}", http.StatusConflict, "a host is attached")
}

func TestHostReadingsHaveTheUnitsOfTheirTrueValues(t *testing.T) {
	for _, body := range []string{"isaac", "rover", "arm", "line-follower"} {
		a := serveWitnessed(t, "{extends: "+body+".yaml, name: ideal, sim: {ideal: true}}", 1)
		a.want("POST /api/actions", "plug: charger", http.StatusOK)
		a.want("GET /api/robots/ideal-0", "", http.StatusOK, `"host_read":{}`)
		conn := transporttest.Dial(t, a.Fleet.Ready.Robots[0].TCP)
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		var described Body
		decode(t, a.want("GET /api/robots/ideal-0/body", "", http.StatusOK), &described)
		for _, sensor := range described.Sensors {
			for _, quantity := range sensor.Quantities {
				transporttest.Await(t, body+"'s host to read the true "+quantity.Name, func() bool {
					var state struct {
						Values   map[string]json.RawMessage
						HostRead map[string]struct{ Value json.RawMessage } `json:"host_read"`
					}
					decode(t, a.want("GET /api/robots/ideal-0", "", http.StatusOK), &state)
					return alike(state.Values[quantity.Name], state.HostRead[quantity.Name].Value)
				})
			}
		}
	}
}

func decode[T any](t *testing.T, text string, into *T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}

// alike reports whether two flags are the same, or two numbers nearly so.
func alike(a, b json.RawMessage) bool {
	var x, y float64
	if json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil {
		return math.Abs(x-y) < 0.02
	}
	return string(a) == string(b)
}

func TestAStateHasTheNearestRobotsOfASharedWorld(t *testing.T) {
	a := serveWitnessed(t, "isaac", maxNeighbours+5)
	a.want("POST /api/actions?robot=isaac-0", "set: {pose.x: 100m}", http.StatusOK)
	a.want("POST /api/actions?robot=isaac-104", "set: {pose.x: 99m}", http.StatusOK)
	var state struct{ Neighbours []Neighbour }
	decode(t, a.want("GET /api/robots/isaac-0", "", http.StatusOK), &state)
	if got := state.Neighbours; len(got) != maxNeighbours || got[0].Name != "isaac-104" || got[0].At[0] != 99 {
		t.Errorf("its neighbours are %v", got)
	}
}
