package control

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// api is a running fleet on TCP, with its server.
type api struct {
	*Server
	t      *testing.T
	client *Client
}

func serve(t *testing.T, token, world string, bodies ...string) api {
	server, transports := transporttest.Must(Listen(":0", token))(t), fleet.Transports{TCP: ":0"}
	options := fleet.Options{Transports: transports}
	for _, body := range bodies {
		config := sim.Config{Body: simtest.Body(t, body), Profile: protocol.DefaultProfile(), Links: transports.Links()}
		config.World = transporttest.Must(worlds.Load(nil, world))(t)
		config.Arena = sim.NewArena(config.World)
		server.Watch(&config)
		options.Robots = append(options.Robots, config)
	}
	robots := transporttest.Must(fleet.Start(options))(t)
	server.Serve(Run{Fleet: robots, Connect: func(*sim.Config) error { return nil }})
	t.Cleanup(func() {
		server.Close()
		if err := robots.Close(); err != nil {
			t.Error(err)
		}
	})
	return api{server, t, transporttest.Must(NewClient(server.URL(), token))(t)}
}

// do makes a request such as "GET /api/status", and returns its status and its answer or refusal.
func (a api) do(request, body string) (status int, answer string) {
	a.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	response, err := a.client.Open(a.t.Context(), method, path, []byte(body))
	if refusal, ok := errors.AsType[*RefusedError](err); ok {
		return refusal.Status, refusal.Error()
	}
	defer transporttest.Must(response, err)(a.t).Close()
	return http.StatusOK, string(transporttest.Must(io.ReadAll(response))(a.t))
}

func (a api) want(request, body string, status int, parts ...string) string {
	a.t.Helper()
	got, answer := a.do(request, body)
	if got != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(answer, part) }) {
		a.t.Errorf("%s %.80s: %d %s\nwant %d with %q", request, body, got, answer, status, parts)
	}
	return answer
}

func (a api) await(request, part string) {
	a.t.Helper()
	transporttest.Await(a.t, part, func() bool {
		_, answer := a.do(request, "")
		return strings.Contains(answer, part)
	})
}

// attach connects a host that reads and says nothing to the first robot.
func (a api) attach() {
	conn := transporttest.Dial(a.t, a.Fleet.Ready.Robots[0].TCP)
	go func() { _, _ = io.Copy(io.Discard, conn) }()
	a.await("GET /api/robots", `"connected":true`)
}

func (a api) stream(query string) *bufio.Scanner {
	body := transporttest.Must(a.client.Open(a.t.Context(), http.MethodGet, "/api/events"+query, nil))(a.t)
	return bufio.NewScanner(body)
}

// until returns the lines up to one that holds part.
func until(t *testing.T, lines *bufio.Scanner, part string) (read []string) {
	t.Helper()
	for lines.Scan() {
		read = append(read, lines.Text())
		if strings.Contains(lines.Text(), part) {
			return read
		}
	}
	t.Fatalf("the stream ended without %s", part)
	return nil
}

func description(t *testing.T) *openapi3.T {
	document := transporttest.Must(openapi3.NewLoader().LoadFromData(openAPI))(t)
	if err := document.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return document
}

func fits(t *testing.T, schema *openapi3.Schema, text string) {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	if err := schema.VisitJSON(value); err != nil {
		t.Errorf("%.400v", err)
	}
}

func TestOpenAPIHasEveryRouteAndDescribesItsAnswers(t *testing.T) {
	document := description(t)
	operations := map[string]*openapi3.Operation{}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			operations[method+" "+path] = operation
		}
	}
	for _, place := range [][2]string{{"isaac", "maze"}, {"rover", "desk"}, {"isaac", "line-track"}, {"arm", "room"}} {
		a := serve(t, "", place[1], place[0])
		if diff := cmp.Diff(slices.Sorted(maps.Keys(operations)), slices.Sorted(maps.Keys(a.routes()))); diff != "" {
			t.Fatal(diff)
		}
		a.want("POST /api/faults", "{on: cell, do: load, current: 1mA, name: drain}", http.StatusOK)
		// In reverse, so that DELETE comes last.
		for _, route := range slices.Backward(slices.Sorted(maps.Keys(operations))) {
			content := operations[route].Responses.Status(http.StatusOK).Value.Content["application/json"]
			if content == nil {
				continue
			}
			body := map[string]string{"POST /api/actions": "plug: charger", "POST /api/faults": "{on: usb, do: drop}", "POST /api/robots/{name}/drive": "{}"}[route]
			button := map[string]string{"isaac": "talk", "rover": "grip", "arm": "grip"}[place[0]]
			route = strings.Replace(route, "/hold", "/hold?button="+button, 1)
			fits(t, content.Schema.Value, a.want(strings.Replace(route, "{name}", place[0]+"-0", 1), body, http.StatusOK))
		}
	}
}

func TestActionsAndFaultsChangeTheTruth(t *testing.T) {
	a := serve(t, "", "room", "isaac", "rover")
	a.want("POST /api/actions", `{"drive": {"left": 500}}`, http.StatusConflict, "no host is attached")
	a.attach()
	a.want("POST /api/actions?robot=isaac-0", "[send: {type: CMD_MODE, mode: teleop}, drive: {left: 500}, hold: a]", http.StatusOK)
	a.want("GET /api/robots/isaac-0", "", http.StatusOK, `"mode":"teleop"`, `"a.pressed":true`)
	a.want("POST /api/faults", `{"on": "left", "do": "stall", "robots": "rover-0"}`, http.StatusOK, `[{"robot":"rover-0","fault":"{on: left, do: stall}"`)
	a.want("GET /api/faults?robot=isaac-0", "", http.StatusOK, "[]")
	a.want("DELETE /api/faults?name=stal", "", http.StatusNotFound, `did you mean "stall"`)
	a.want("DELETE /api/faults?name=stall&robot=isaac-0", "", http.StatusNotFound, "no fault in force")
	a.want("DELETE /api/faults?name=stall", "", http.StatusOK, "[]")
	a.want("DELETE /api/faults", "", http.StatusOK, "[]")
	a.await("GET /api/status", `"safety_stops":1`)
}

func TestAMistakeChangesNothingAndNamesItsCause(t *testing.T) {
	a := serve(t, "", "room", "isaac")
	for _, mistake := range [][3]string{
		{"POST /api/actions", "[hold: a, press: tlak]", `did you mean "talk"`},
		{"POST /api/actions", "[hold: a, exec: [touch, x]]", "exec is only for scenario files"},
		{"POST /api/actions", "repeat: {times: 2, steps: [exec: ls]}", "repeat is only for scenario files"},
		{"POST /api/actions", "skill: openapi.yaml", "unknown built-in skill"},
		{"POST /api/actions", "", "request"},
		{"POST /api/actions", "[]", "nothing to do"},
		{"POST /api/actions", "{", "not valid YAML"},
		{"POST /api/faults", "stall", "request:1"},
		{"POST /api/faults", "{on: lft, do: stall}", `did you mean "left"`},
		{"POST /api/robots", "body: ../../../bodies/rover.yaml", "neither a body of this run nor a built-in"},
		{"POST /api/robots", "count: 0", "request:1"},
		{"POST /api/step", "for: 2h", "request:1"},
		{"POST /api/pause?robot=isaac-0", "", "POST /api/pause takes none"},
		{"POST /api/resume?robot=isaac-0", "", "takes none"},
		{"POST /api/step?for=1s", "", "takes none"},
		{"POST /api/actions?name=isaac-0", "hold: a", `unknown parameter "name"`},
		{"GET /api/events?frame=true", "", `did you mean "frames"`},
	} {
		a.want(mistake[0], mistake[1], http.StatusBadRequest, mistake[2])
	}
	a.want("GET /api/robots/isaac-1", "", http.StatusNotFound, "no robot")
	a.want("GET /api/robot", "", http.StatusNotFound, "no route GET /api/robot")
	a.want("GET /status", "", http.StatusNotFound, "no route GET /status")
	a.want("PUT /api/faults", "", http.StatusMethodNotAllowed, "takes DELETE, GET, POST, and not PUT")
	a.want("POST /api/actions", strings.Repeat(" ", maxRequestBytes+1), http.StatusRequestEntityTooLarge, "256 KiB")
	a.want("GET /api/robots/isaac-0", "", http.StatusOK, `"a.pressed":false`, `"paused":false`)
}

func TestRobotsJoinAndLeave(t *testing.T) {
	a := serve(t, "", "room", "isaac")
	a.attach()
	a.want("POST /api/step", "for: 100ms", http.StatusOK, `"paused":true`)
	a.want("POST /api/resume", "", http.StatusOK, `"paused":false`)
	var added []fleet.ReadyRobot
	if err := json.Unmarshal([]byte(a.want("POST /api/robots", "count: 2", http.StatusOK, "isaac-1", "isaac-2")), &added); err != nil {
		t.Fatal(err)
	}
	transporttest.Expect(t, transporttest.Dial(t, added[1].TCP), []byte{0xA5, 0x5A})

	sent := a.Fleet.Totals().Achieved()
	for _, name := range []string{"isaac-0", "isaac-1", "isaac-2"} {
		a.want("DELETE /api/robots/"+name, "", http.StatusOK)
	}
	if totals := a.Fleet.Totals(); totals.Robots != 0 || totals.Achieved() < sent {
		t.Errorf("%d robots, and %d frames where there were %d", totals.Robots, totals.Achieved(), sent)
	}
	a.want("POST /api/robots", "", http.StatusOK, "isaac-3")
	a.await("GET /api/robots", `"mode":"idle"`)

	serve(t, "", "hall", "isaac").want("POST /api/robots", "", http.StatusConflict, "shared world")
}

func TestTheStreamExplainsRefusalsAndShowsNoSecrets(t *testing.T) {
	a := serve(t, "", "room", "isaac", "rover")
	a.attach()
	events, frames := a.stream(""), a.stream("?frames=true&robot=isaac-0")
	const provision = "type: PROVISION, cbor: {ssid: home, psk: hunter2222}"
	a.want("POST /api/actions?robot=isaac-0", fmt.Sprintf("[send: {%[1]s}, send: {%[1]s, crc: bad, frame_seq: 7}, "+
		"fault: {on: usb, do: inject, dir: to_board, frame: {%[1]s}}, send: {id: unknown}]", provision), http.StatusOK)
	lines := until(t, frames, `"why":"BAD_TYPE: unknown type`)
	all := strings.Join(lines, "\n") + a.want("GET /api/robots/isaac-0", "", http.StatusOK)
	if strings.Contains(all, "hunter") || strings.Contains(all, "68 75 6e 74") || strings.Contains(all, "rover") ||
		!strings.Contains(all, "PROVISION") || !strings.Contains(all, `"why":"frame #7`) || !strings.Contains(all, `"hex":"a5 5a`) {
		t.Error(all)
	}
	schema := description(t).Components.Schemas["Entry"].Value
	for _, line := range lines {
		fits(t, schema, line)
	}
	if text := strings.Join(until(t, events, `"kind":"unknown_type"`), "\n"); strings.Contains(text, `"kind":"frame"`) {
		t.Error(text)
	}
}

func TestAReaderThatNeverReadsLosesEntriesAndHoldsUpNothing(t *testing.T) {
	s := &Server{}
	stuck := &reader{frames: true, queue: make(chan func() Entry, backlog)}
	s.feed.add(stuck)
	config := sim.Config{Body: simtest.Body(t, "isaac"), Profile: protocol.DefaultProfile()}
	s.Watch(&config)
	transporttest.Must(sim.NewPipe(config))(t).Run(time.Minute)
	if len(stuck.queue) != backlog || stuck.dropped.Load() < 4000 {
		t.Errorf("%d queued and %d dropped", len(stuck.queue), stuck.dropped.Load())
	}
}

func TestMetricsHaveTheSameSeriesForAnyFleet(t *testing.T) {
	a := serve(t, "", "room", "isaac")
	series := func(parts ...string) int {
		return strings.Count(a.want("GET /metrics", "", http.StatusOK, parts...), "\nisaac_sim_")
	}
	before := series("isaac_sim_robots 1\n", "isaac_sim_hello_ack_seconds_count 0")
	a.want("POST /api/robots", "count: 20", http.StatusOK)
	a.attach()
	a.want("POST /api/actions?robot=isaac-0", "send: {type: HELLO_ACK, proto_ver: 1}", http.StatusOK)
	if after := series("isaac_sim_robots 21\n", `isaac_sim_hello_ack_seconds_bucket{le="60"} 1`); after != before {
		t.Errorf("%d series, and then %d", before, after)
	}
}

func TestOtherSitesAndStrangersAreRefused(t *testing.T) {
	const token = "0123456789abcdef"
	open, locked := serve(t, "", "room", "isaac"), serve(t, token, "room", "isaac")
	for _, c := range []struct {
		api
		path, header, value string
		status              int
	}{
		{open, "/api/status", "Origin", open.URL(), http.StatusOK},
		{open, "/api/status", "Origin", "http://example.test", http.StatusForbidden},
		{open, "/api/status", "Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{open, "/api/status", "Origin", "null", http.StatusForbidden},
		{open, "/api/status", "Host", "localhost:9", http.StatusOK},
		{open, "/", "Host", "127.0.0.1.example.test", http.StatusForbidden},
		{locked, "/api/status", "Authorization", "Bearer " + token, http.StatusOK},
		{locked, "/api/events", "Authorization", "Bearer " + token[1:], http.StatusUnauthorized},
		{locked, "/metrics", "Accept", "*/*", http.StatusUnauthorized},
		{locked, "/", "Host", "rig.example.test", http.StatusOK},
	} {
		request := transporttest.Must(http.NewRequest(http.MethodGet, c.URL()+c.path, nil))(t)
		request.Header.Set(c.header, c.value)
		request.Host = request.Header.Get("Host")
		response := transporttest.Must(http.DefaultClient.Do(request))(t)
		response.Body.Close()
		if response.StatusCode != c.status {
			t.Errorf("%s with %s: %s: %s", c.path, c.header, c.value, response.Status)
		}
	}
	for addr, needsToken := range map[string]bool{"8080": false, "localhost:0": false, "[::1]:0": false, "0.0.0.0:0": true, "[::]:0": true, "rig:80": true} {
		if (checkAddress(addr, "short") != nil) != needsToken || checkAddress(addr, token) != nil {
			t.Errorf("%s: %v", addr, checkAddress(addr, "short"))
		}
	}
}
