// Package control serves a live run over HTTP: the control API, /metrics and
// the dashboard. openapi.yaml describes the routes.
package control

import (
	_ "embed" // for the API's description
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/run/fleet"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/web/dashboard"
	"github.com/isaac-tools/isaac-sim/sim"
)

// maxRequestBytes is ample for a list of steps with a rule bundle in it.
const maxRequestBytes = 256 << 10

//go:embed openapi.yaml
var openAPI []byte

// Server is the HTTP side of one run. Make it before the robots, pass each
// robot's config to Watch, and then Serve.
type Server struct {
	listener  net.Listener
	token     string
	http      *http.Server
	feed      feed
	leases    leases
	lastAsked atomic.Pointer[robotValues]
	recent    recentTimings

	Run

	adding     sync.Mutex
	joined     int                     // robots added so far
	nextNumber map[string]int          // by each of numberKeys
	builtIns   map[string]*bodies.Body // those that robots have joined with, by stem
}

// Run is what a server shows and steers.
type Run struct {
	Fleet *fleet.Fleet
	// Connect connects a robot that joins to the run's state and services.
	Connect func(*sim.Config) error
	// Roster describes the run's fleet, which robots that join must fit into.
	Roster scenario.Roster
}

// ListenError is a failure to open an address that is itself acceptable.
type ListenError struct{ error }

// Listen opens addr. Any address but loopback needs a token; with one, every
// request for data must carry it.
func Listen(addr, token string) (*Server, error) {
	if err := checkAddress(addr, token); err != nil {
		return nil, err
	}
	listener, err := netaddr.Listen(addr)
	if err != nil {
		return nil, ListenError{fmt.Errorf("--http: %w", err)}
	}
	return &Server{listener: listener, token: token, nextNumber: map[string]int{}, builtIns: map[string]*bodies.Body{}}, nil
}

// URL is where a browser on this machine finds the dashboard.
func (s *Server) URL() string { return "http://" + netaddr.Dialable(s.listener.Addr()) }

// Serve answers requests in the background, until Close.
func (s *Server) Serve(run Run) {
	s.Run = run
	for _, member := range run.Fleet.Members() {
		s.reserveNumber(&member.Config)
	}
	s.http = &http.Server{
		Handler:           s.guard(http.MaxBytesHandler(s.newMux(), maxRequestBytes)),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { _ = s.http.Serve(s.listener) }() // it fails only at Close
}

// Close ends every request. It may be called on nil.
func (s *Server) Close() {
	if s == nil {
		return
	}
	if s.http != nil {
		_ = s.http.Close()
	}
	_ = s.listener.Close()
	s.leases.forget()
}

// newMux serves the routes and the dashboard, and refuses all else in JSON.
func (s *Server) newMux() *http.ServeMux {
	mux, methodsOf := http.NewServeMux(), map[string][]string{}
	for pattern, handler := range s.routes() {
		mux.Handle(pattern, s.requireToken(handler))
		method, path, _ := strings.Cut(pattern, " ")
		methodsOf[path] = append(methodsOf[path], method)
	}
	dashboard.Register(mux)
	for path, methods := range methodsOf {
		slices.Sort(methods)
		allowed := strings.Join(methods, ", ")
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", allowed)
			refuse(w, statusError{http.StatusMethodNotAllowed, fmt.Errorf("%s takes %s, and not %s", path, allowed, r.Method)})
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, statusError{http.StatusNotFound, fmt.Errorf("there is no route %s %s; GET /api/openapi.yaml lists them", r.Method, r.URL.Path)})
	})
	return mux
}

func (s *Server) routes() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /api/status":                 answer(s.status),
		"GET /api/robots":                 answer(s.listRobots, "robot"),
		"POST /api/robots":                answer(s.addRobots),
		"GET /api/robots/{name}":          answer(s.robotState),
		"DELETE /api/robots/{name}":       answer(s.removeRobot),
		"GET /api/robots/{name}/body":     answer(s.robotBody),
		"POST /api/robots/{name}/drive":   answer(s.drive),
		"DELETE /api/robots/{name}/drive": answer(s.drive),
		"POST /api/robots/{name}/hold":    answer(s.hold, "button"),
		"DELETE /api/robots/{name}/hold":  answer(s.hold, "button"),
		"POST /api/actions":               answer(s.act, "robot"),
		"GET /api/faults":                 answer(s.listFaults, "robot"),
		"POST /api/faults":                answer(s.addFault, "robot"),
		"DELETE /api/faults":              answer(s.clearFaults, "robot", "name"),
		"POST /api/pause":                 answer(s.pause),
		"POST /api/resume":                answer(s.resume),
		"POST /api/step":                  answer(s.step),
		"GET /api/events":                 http.HandlerFunc(s.streamEvents),
		"GET /metrics":                    s.metricsHandler(),
		"GET /api/openapi.yaml": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/yaml")
			_, _ = w.Write(openAPI)
		}),
	}
}
