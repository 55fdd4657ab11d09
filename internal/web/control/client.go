package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

// Client calls the control API of a running simulator.
type Client struct {
	base, token string
}

// RefusedError is a request that the simulator answered with a refusal.
type RefusedError struct {
	Status int
	Problem
}

func (e *RefusedError) Error() string { return e.Problem.Error }

// NewClient takes a URL, or an address as --http does.
func NewClient(where, token string) (*Client, error) {
	if strings.Contains(where, "://") {
		base, err := url.Parse(where)
		if err != nil || base.User != nil {
			return nil, errors.New("--http takes an address, or a URL such as http://127.0.0.1:8080")
		}
		return &Client{strings.TrimSuffix(where, "/"), token}, nil
	}
	addr, err := netaddr.Normalise(where)
	return &Client{"http://" + addr, token}, err
}

// Open makes a request, and returns the body of its answer. path may have a query.
func (c *Client) Open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no simulator answers at %s: %w; start one with --http", c.base, netaddr.Explain(errors.Unwrap(err)))
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &RefusedError{response.StatusCode, Problem{fmt.Sprintf("%s answered %s; is it isaac-sim?", c.base, response.Status)}}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxRequestBytes)).Decode(&refusal.Problem) // the default says enough
	return nil, refusal
}

// Call is Open for an answer in JSON.
func Call[T any](ctx context.Context, c *Client, method, path string, body []byte) (result T, err error) {
	answer, err := c.Open(ctx, method, path, body)
	if err != nil {
		return result, err
	}
	defer answer.Close()
	err = json.NewDecoder(answer).Decode(&result)
	return result, err
}
