package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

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

// request is an HTTP request whose query and body have been read.
type request struct {
	*http.Request
	query url.Values
	body  []byte
}

// readRequest refuses a query with any but the parameters given: a mistyped
// "robot" that was passed over would leave all robots chosen.
func readRequest(r *http.Request, parameters ...string) (request, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return request{}, fmt.Errorf("the query cannot be read: %w", err)
	}
	for key := range query {
		if len(parameters) == 0 {
			return request{}, fmt.Errorf("unknown parameter %q; %s takes none", key, r.Pattern)
		} else if !slices.Contains(parameters, key) {
			return request{}, fmt.Errorf("unknown parameter %q; %s", key, suggest.Fix(key, parameters))
		}
	}
	body, err := io.ReadAll(r.Body)
	return request{r, query, body}, err
}

// answer makes a route that takes these query parameters, and answers in JSON.
func answer[T any](handle func(request) (T, error), parameters ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, raw *http.Request) {
		var result T
		r, err := readRequest(raw, parameters...)
		if err == nil {
			result, err = handle(r)
		}
		if err != nil {
			refuse(w, err)
			return
		}
		writeJSON(w, http.StatusOK, result)
	})
}

// read passes the request's JSON or YAML, if it has any, to a reader of its fields.
func (r request) read(fields func(root *yamlfile.Node)) error {
	var reader yamlfile.Reader
	if len(r.body) > 0 {
		if root := reader.Parse("request", r.body); root != nil {
			fields(root)
		}
	}
	return reader.Err()
}
