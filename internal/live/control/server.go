// Package control serves a live run over HTTP: the control API, /metrics and
// the dashboard. openapi.yaml describes the routes.
package control

import (
	_ "embed" // for the API's description
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/dashboard"
	"github.com/isaac-tools/isaac-sim/internal/live/fleet"
	"github.com/isaac-tools/isaac-sim/internal/live/netaddr"
	"github.com/isaac-tools/isaac-sim/sim"
)

// maxRequestBytes is ample for a list of steps with a rule bundle in it.
const maxRequestBytes = 256 << 10

//go:embed openapi.yaml
var openAPI []byte

// Server is the HTTP side of one run. Make it before the robots, pass each
// robot's config to Watch, and then Serve.
type Server struct {
	listener net.Listener
	token    string
	http     *http.Server
	feed     feed

	Run
	adding     sync.Mutex
	nextNumber map[string]int // by each of numberKeys
	values     sync.Map       // *bodies.Body to its []*sim.Value
}

// Run is what a server shows and steers.
type Run struct {
	Fleet *fleet.Fleet
	// Fit connects a robot that joins to the run's state and services.
	Fit func(*sim.Config) error
	// Shard is the part of the fleet that this run has.
	Shard sim.Shard
}

// Listen opens addr. Any address but loopback needs a token; with one, every
// request for data must carry it.
func Listen(addr, token string) (*Server, error) {
	if err := CheckAddress(addr, token); err != nil {
		return nil, err
	}
	listener, err := netaddr.Listen(addr)
	if err != nil {
		return nil, fmt.Errorf("--http: %w", err)
	}
	return &Server{listener: listener, token: token, nextNumber: map[string]int{}}, nil
}

// URL is where a browser on this machine finds the dashboard.
func (s *Server) URL() string { return "http://" + netaddr.Dialable(s.listener.Addr()) }

// Serve answers requests in the background, until Close.
func (s *Server) Serve(run Run) {
	s.Run = run
	for _, member := range run.Fleet.Members() {
		s.noteNumber(&member.Config)
	}
	mux := http.NewServeMux()
	for pattern, handler := range s.routes() {
		mux.Handle(pattern, s.requireToken(handler))
	}
	mux.Handle("GET /{file}", dashboard.Handler())
	mux.Handle("GET /{$}", dashboard.Handler())
	s.http = &http.Server{
		Handler:           s.guard(http.MaxBytesHandler(mux, maxRequestBytes)),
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
}

func (s *Server) routes() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /api/status":             answer(s.status),
		"GET /api/robots":             answer(s.listRobots),
		"POST /api/robots":            answer(s.addRobots),
		"GET /api/robots/{name}":      answer(s.robotState),
		"DELETE /api/robots/{name}":   answer(s.removeRobot),
		"GET /api/robots/{name}/body": answer(s.robotBody),
		"POST /api/actions":           answer(s.act),
		"GET /api/faults":             answer(s.listFaults),
		"POST /api/faults":            answer(s.addFault),
		"DELETE /api/faults":          answer(s.clearFaults),
		"POST /api/pause":             answer(s.pause),
		"POST /api/resume":            answer(s.resume),
		"POST /api/step":              answer(s.step),
		"GET /api/events":             http.HandlerFunc(s.streamEvents),
		"GET /metrics":                s.metricsHandler(),
		"GET /api/openapi.yaml": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/yaml")
			_, _ = w.Write(openAPI)
		}),
	}
}

// Problem is the body of every refusal.
type Problem struct {
	Error string `json:"error"`
}

// statusError is an error with its HTTP status. Any other is a bad request.
type statusError struct {
	status int
	error
}

// conflict marks a request that is well formed, but that the run cannot meet. err may be nil.
func conflict(err error) error {
	if err == nil {
		return nil
	}
	return statusError{http.StatusConflict, err}
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if known, ok := errors.AsType[statusError](err); ok {
		status = known.status
	} else if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status, err = http.StatusRequestEntityTooLarge, fmt.Errorf("the request is over the limit of %d KiB", maxRequestBytes>>10)
	}
	writeJSON(w, status, Problem{err.Error()})
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}

// request is an HTTP request whose body has been read.
type request struct {
	*http.Request
	body []byte
}

func answer[T any](handle func(request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var result T
		body, err := io.ReadAll(r.Body)
		if err == nil {
			result, err = handle(request{r, body})
		}
		if err != nil {
			refuse(w, err)
			return
		}
		writeJSON(w, http.StatusOK, result)
	})
}
