// Package voice makes a board's call to its voice service.
//
// The TLS rules are those of section 2.9. The protocol text does not give the
// request, so this shape is assumed:
//
//	POST <voice_base>/voice
//	Content-Type: audio/wav
//	Accept: audio/wav
//	Authorization: Bearer <device_token>    (if one was provisioned)
//	X-Robot-Id: <robot id>
//
//	the capture, as a WAV file of 16 kHz mono pcm16
//
// A 200 with a WAV file is the reply, and a 204 means that there is none. All
// else is an error, redirects included.
package voice

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/protocol"
)

const (
	callTimeout = 30 * time.Second // includes the wait for a slot
	maxCalls    = 32               // at once
	// These are in bytes. A reply can be 87 s of 48 kHz mono pcm16.
	maxReplySize  = 8 << 20
	maxHeaderSize = 64 << 10
)

// Options describes how the firmware was built.
type Options struct {
	// CAFile is the CA bundle compiled into the firmware: a PEM file, "system",
	// or "" for none.
	CAFile string
	// Insecure is a development build, which verifies no server.
	Insecure bool
}

// Request is one capture, with the settings that the board was provisioned with.
type Request struct {
	Base, Token, CA string // voice_base, device_token and voice_ca; "" if absent
	RobotID         string
	PCM             []int16 // 16 kHz mono
}

// Client makes the calls of any number of robots, from any goroutine.
type Client struct {
	trust trust
	slots chan struct{} // holds a value for each call in progress
}

// NewClient fails if the CA file cannot be used.
func NewClient(options Options) (*Client, error) {
	trust, err := loadTrust(options)
	if err != nil {
		return nil, err
	}
	return &Client{trust, make(chan struct{}, maxCalls)}, nil
}

// Call posts a capture and returns the reply as 16 kHz mono, or nil if there is
// none. Its errors are safe to put in a LOG frame: they quote nothing that was
// provisioned, and no text from the server.
func (c *Client) Call(ctx context.Context, request Request) ([]int16, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	post, err := request.post(ctx)
	if err != nil {
		return nil, err
	}
	// Robots trust different CAs, so they share no connections. A bare transport
	// follows no redirect and, with no Proxy set, ignores the environment.
	transport := &http.Transport{DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: maxHeaderSize}
	defer transport.CloseIdleConnections() // also ends a dial that was given up on
	if post.URL.Scheme == "https" {
		if transport.TLSClientConfig, err = c.trust.config(request.CA); err != nil {
			return nil, err
		}
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return nil, explain(ctx.Err(), request)
	}
	response, err := transport.RoundTrip(post)
	if err != nil {
		return nil, explain(err, request)
	}
	defer response.Body.Close()
	return readReply(response, request)
}

func (r Request) post(ctx context.Context) (*http.Request, error) {
	switch parsed, err := url.Parse(r.Base); {
	case r.Base == "":
		return nil, errors.New("no voice_base is provisioned")
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return nil, errors.New("voice_base is not an http:// or https:// URL")
	case parsed.User != nil || strings.ContainsAny(r.Base, "?#"):
		return nil, errors.New("voice_base cannot hold a login, a query or a fragment")
	case strings.ContainsFunc(r.Token, unicode.IsControl):
		return nil, errors.New("device_token holds a line break or another control character")
	}
	address := strings.TrimSuffix(r.Base, "/") + "/voice"
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(audio.AppendWAV(nil, r.PCM, protocol.SampleRate)))
	if err != nil {
		return nil, explain(err, r)
	}
	post.Header = http.Header{"Content-Type": {"audio/wav"}, "Accept": {"audio/wav"}, "X-Robot-Id": {r.RobotID}}
	if r.Token != "" {
		post.Header.Set("Authorization", "Bearer "+r.Token)
	}
	return post, nil
}

func readReply(response *http.Response, request Request) ([]int16, error) {
	if response.StatusCode == http.StatusNoContent {
		return nil, nil
	} else if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplySize+1))
	if err != nil {
		return nil, explain(err, request)
	} else if len(body) > maxReplySize {
		return nil, fmt.Errorf("the voice service's reply is larger than the limit of %d MiB", maxReplySize>>20)
	}
	clip, err := audio.ReadWAV(bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("the voice service's reply cannot be played: %w", err)
	}
	return clip.Mono16(protocol.SampleRate), nil
}
