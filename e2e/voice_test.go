//go:build unix

package e2e

import (
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// talkOnceProvisioned holds talk, and then leaves time for any call to be made.
const talkOnceProvisioned = `
body: isaac
steps:
  - expect: {that: provisioned, within: 1 min}
  - expect: {that: reconnects == 1 and acknowledged, within: 1 min}
  - {press: talk, for: 600ms}
  - wait: 1s
`

// echoService answers each capture that has the right token with that capture.
func echoService(t *testing.T, secure bool) (server *httptest.Server, connections *atomic.Int32) {
	server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		capture, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/voice" || r.Header.Get("Authorization") != "Bearer "+secret {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = w.Write(capture)
	}))
	connections = new(atomic.Int32)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	t.Cleanup(server.Close)
	if secure {
		server.StartTLS()
	} else {
		server.Start()
	}
	return server, connections
}

func TestVoice(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		secure, dials bool
		flags, log    string // CA stands for the server's certificate
	}{
		"http":               {false, true, "--voice", ""},
		"no flag":            {false, false, "", ""},
		"no CA":              {true, false, "--voice", `LOG #\d+ level=error text="voice: `},
		"the firmware's CAs": {true, true, "--voice --voice-ca CA", ""},
		"development build":  {true, true, "--voice --voice-insecure", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, connections := echoService(t, c.secure)
			var certificate []byte
			if c.secure {
				certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
			}
			samples, wav := ramp()
			folder := folderWith(t, "mic.wav", wav, "talk.yaml", talkOnceProvisioned, "ca.pem", string(certificate),
				"net.yaml", fmt.Sprintf("{ssid: a, api_base: b, device_token: %s, voice_base: %q}", secret, server.URL))
			flags := []string{"--tcp", ":0", "--speaker", "out.wav", "--mic", filepath.Join(folder, "mic.wav"), "--scenario", filepath.Join(folder, "talk.yaml")}
			for flag := range strings.FieldsSeq(c.flags) {
				flags = append(flags, strings.Replace(flag, "CA", filepath.Join(folder, "ca.pem"), 1))
			}
			sim, ready := simulator(t, append(flags, "--max-lag", "1 min", "--trace")...)
			hostDoes(t, folder, 0, "provision net.yaml --tcp "+ready.Robots[0].TCP)
			sim.await("host detached")
			host := startIn(t, folder, "isaac-sim", "host", "--tcp", ready.Robots[0].TCP)
			sim.await(`(?m)^ok `)
			host.await(c.log)
			if c.dials {
				awaitSound(t, filepath.Join(sim.Dir, "out.wav"), samples)
			} else if connections.Load() > 0 {
				t.Error("the service was dialled")
			}
			sim.wantNo(secret)
		})
	}
}
