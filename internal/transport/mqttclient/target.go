package mqttclient

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"sync/atomic"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

// maxDials bounds the handshakes in progress with one broker. It is below
// Mosquitto's accept backlog of 100, past which a dial loses a whole second.
const maxDials = 96

// Target is a broker and the way to log in to it. All links to one broker share
// one Target, made by ParseTarget and not changed after the first Open.
type Target struct {
	Username string
	Password string

	addr  string        // host:port
	tls   *tls.Config   // nil for plain TCP
	dials chan struct{} // holds a token for each handshake in progress
	// hasAnswered is true once the broker has answered, with TLS or without as the URL says.
	hasAnswered atomic.Bool
}

// ParseTarget reads [scheme://][user[:password]@][host][:port]. The schemes tcp
// and mqtt, or none, mean plain TCP on port 1883; ssl, tls and mqtts mean TLS on
// 8883. No host means loopback. caFile, if not empty, names the PEM certificates
// to trust in place of the system's.
//
// Errors never quote the URL: in a mistyped one, any part may be the password.
func ParseTarget(brokerURL, caFile string) (*Target, error) {
	if brokerURL == "" {
		return nil, errors.New("the broker URL is empty: write tcp://HOST:PORT")
	}
	scheme, rest, found := strings.Cut(brokerURL, "://")
	if !found {
		scheme, rest = "tcp", brokerURL
	}
	secure, defaultPort := false, "1883"
	switch strings.ToLower(scheme) {
	case "tcp", "mqtt":
	case "ssl", "tls", "mqtts":
		secure, defaultPort = true, "8883"
	default:
		return nil, errors.New("the broker URL has an unknown scheme: use tcp:// or mqtt://, or for TLS ssl://, tls:// or mqtts://")
	}

	t := &Target{dials: make(chan struct{}, maxDials)}
	var err error
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		if t.Username, t.Password, err = parseCredentials(rest[:at]); err != nil {
			return nil, err
		}
		rest = rest[at+1:]
	}
	if t.addr, err = parseAddr(strings.TrimSuffix(rest, "/"), defaultPort); err != nil {
		return nil, err
	}
	if secure {
		t.tls, err = newTLSConfig(t.addr, caFile)
	} else if caFile != "" {
		err = errors.New("a CA file is only used with TLS: start the broker URL with ssl://")
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func parseCredentials(text string) (username, password string, err error) {
	username, password, _ = strings.Cut(text, ":")
	username, usernameErr := url.PathUnescape(username)
	password, passwordErr := url.PathUnescape(password)
	if usernameErr != nil || passwordErr != nil {
		return "", "", errors.New("the broker URL has a bad escape in its user name or password: write % as %25")
	}
	return username, password, nil
}

func parseAddr(text, defaultPort string) (string, error) {
	onlyPort := text != "" && strings.Trim(text, "0123456789") == ""
	if !onlyPort && (!strings.Contains(text, ":") || strings.HasSuffix(text, "]")) {
		text += ":" + defaultPort
	}
	addr, err := netaddr.Normalise(text)
	if err != nil || strings.HasSuffix(addr, ":0") || strings.ContainsAny(addr, "/?# ") {
		return "", errors.New("the broker URL must end in HOST or HOST:PORT, with a port from 1 to 65535 and no path")
	}
	return addr, nil
}

func newTLSConfig(addr, caFile string) (*tls.Config, error) {
	host, _, _ := net.SplitHostPort(addr) // addr is normalised
	config := &tls.Config{ServerName: host}
	if caFile == "" {
		return config, nil
	}
	certificates, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the CA file: %w", err)
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(plaintext.Decode(certificates)) {
		return nil, fmt.Errorf("the CA file %s holds no certificate in PEM form (-----BEGIN CERTIFICATE-----)", caFile)
	}
	return config, nil
}

// URL is tcp://host:port or ssl://host:port, without credentials.
func (t *Target) URL() string {
	if t.tls != nil {
		return "ssl://" + t.addr
	}
	return "tcp://" + t.addr
}

// String is the URL, which is safe to log.
func (t *Target) String() string { return t.URL() }
