package voice

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

const secret = "hunter22"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type service struct {
	*httptest.Server
	connections atomic.Int32
}

// serve starts a voice service, on https if it has a certificate.
func serve(t *testing.T, handler http.HandlerFunc, certificates ...tls.Certificate) *service {
	s := &service{Server: httptest.NewUnstartedServer(handler)}
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.TLS = &tls.Config{Certificates: certificates}
	if certificates != nil {
		s.StartTLS()
	} else {
		s.Start()
	}
	t.Cleanup(s.Close)
	return s
}

func silent(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }

// selfSigned returns a certificate for an address, and its PEM.
func selfSigned(t *testing.T, address string, life time.Duration) (tls.Certificate, string) {
	key := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	template := &x509.Certificate{NotAfter: time.Now().Add(life), IPAddresses: []net.IP{net.ParseIP(address)}}
	template.Subject.CommonName = secret
	der := transporttest.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func call(t *testing.T, options Options, request Request) ([]int16, error) {
	return transporttest.Must(NewClient(options))(t).Call(t.Context(), request)
}

// wantError takes "" for success.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if got := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(got, want) || strings.Contains(got, secret) {
		t.Errorf("got error %v, want %q and no secret", err, want)
	}
}

func TestTheRequestHasTheAssumedShape(t *testing.T) {
	capture, seen := []int16{1, -2, 3}, make(chan string, 1)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- fmt.Sprint(r.Method, " ", r.RequestURI, r.Header["Content-Type"], r.Header["Authorization"], r.Header["X-Robot-Id"],
			bytes.Equal(body, audio.AppendWAV(nil, capture, 16000)))
		_, _ = w.Write(audio.AppendWAV(nil, slices.Repeat([]int16{1000}, 4800), 48000))
	})
	for want, request := range map[string]Request{
		"POST /api/v1/voice[audio/wav] [Bearer abc] [0x12] true": {Base: s.URL + "/api/v1", Token: "abc"},
		"POST /voice[audio/wav] [] [0x12] true":                  {Base: s.URL + "/", CA: "plain http ignores this"},
	} {
		request.RobotID, request.PCM = "0x12", capture
		reply := transporttest.Must(call(t, Options{}, request))(t)
		if got := <-seen; got != want || len(reply) != 1600 || reply[800] != 1000 {
			t.Errorf("got %q and %d samples, want %q", got, len(reply), want)
		}
	}
}

func TestTLSRules(t *testing.T) {
	good, goodCA := selfSigned(t, "127.0.0.1", time.Hour)
	misnamed, otherCA := selfSigned(t, "127.0.0.2", time.Hour)
	expired, expiredCA := selfSigned(t, "127.0.0.1", -time.Hour)
	for name, c := range map[string]struct {
		server      tls.Certificate
		options     Options
		ca, want    string
		connections int32
	}{
		"provisioned":       {good, Options{CAFile: file(t, otherCA)}, goodCA, "", 1},
		"only provisioned":  {good, Options{CAFile: file(t, goodCA)}, otherCA, "against voice_ca: it is signed by another", 1},
		"unreadable":        {good, Options{CAFile: file(t, goodCA)}, secret, "voice_ca holds no certificate", 0},
		"bundle":            {good, Options{CAFile: file(t, otherCA+goodCA)}, "", "", 1},
		"other bundle":      {good, Options{CAFile: file(t, otherCA)}, "", "against the firmware's CA bundle", 1},
		"system":            {good, Options{CAFile: systemRoots}, "", "against the firmware's CA bundle", 1},
		"neither":           {good, Options{}, "", "refusing an https voice_base", 0},
		"development build": {good, Options{Insecure: true}, "", "", 1},
		"another name":      {misnamed, Options{}, otherCA, "does not name the host", 1},
		"expired":           {expired, Options{}, expiredCA, "out of date", 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, silent, c.server)
			reply, err := call(t, c.options, Request{Base: s.URL, Token: secret, CA: c.ca})
			wantError(t, err, c.want)
			if reply != nil || s.connections.Load() != c.connections {
				t.Errorf("%d connections, and the reply %v", s.connections.Load(), reply)
			}
		})
	}
	_, err := NewClient(Options{CAFile: file(t, "text")})
	wantError(t, err, "ca.pem holds no certificate")
}

func TestBadAnswersAreExplainedWithoutTheirText(t *testing.T) {
	elsewhere := serve(t, silent)
	for answer, want := range map[string]string{
		"HTTP/1.1 401 " + secret + "\r\n\r\n" + secret:                  "answered 401 Unauthorized",
		"HTTP/1.1 307 x\r\nLocation: " + elsewhere.URL + "\r\n\r\n":     "redirects are not followed",
		"HTTP/1.1 200 OK\r\n\r\n" + secret + secret:                     "not WAV",
		"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n" + secret:        "hung up",
		"HTTP/1.1 200 OK\r\n\r\n" + strings.Repeat("x", maxReplySize+1): "limit of 8 MiB",
		secret + "\r\n\r\n": "not valid HTTP",
	} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, answer)
			conn.Close()
		})
		_, err := call(t, Options{}, Request{Base: s.URL + "/" + secret, Token: secret})
		wantError(t, err, want)
	}
	if elsewhere.connections.Load() != 0 {
		t.Error("a redirect was followed")
	}
	_, err := call(t, Options{Insecure: true}, Request{Base: "https://" + elsewhere.Listener.Addr().String()})
	wantError(t, err, "does not speak TLS")
}

func TestBadProvisioningIsRefusedWithoutConnecting(t *testing.T) {
	s := serve(t, silent)
	address := s.Listener.Addr().String()
	for base, want := range map[string]string{
		"":                                      "no voice_base",
		address:                                 "not an http",
		"ftp://" + address:                      "not an http",
		"http://u:" + secret + " @" + address:   "not an http",
		"http://u:" + secret + "@" + address:    "a login",
		"http://" + address + "/?key=" + secret: "a query",
		s.URL:                                   "line break",
	} {
		_, err := call(t, Options{}, Request{Base: base, Token: secret + "\n"})
		wantError(t, err, want)
	}
	if s.connections.Load() != 0 {
		t.Error("the service was called")
	}
}

func TestCallsTakeTurnsAndEndWithTheirContext(t *testing.T) {
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	client := transporttest.Must(NewClient(Options{}))(t)
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	for range maxCalls {
		calls.Go(func() {
			if _, err := client.Call(ctx, Request{Base: s.URL}); !errors.Is(err, context.Canceled) {
				t.Errorf("an abandoned call gave %v", err)
			}
		})
	}
	transporttest.Await(t, "every turn to be taken", func() bool { return s.connections.Load() == maxCalls })
	idle := serve(t, silent)
	brief, end := context.WithTimeout(ctx, 50*time.Millisecond)
	defer end()
	_, err := client.Call(brief, Request{Base: idle.URL})
	wantError(t, err, "did not answer in time")
	cancel()
	calls.Wait()
	_, err = client.Call(t.Context(), Request{Base: idle.URL})
	wantError(t, err, "")
}
