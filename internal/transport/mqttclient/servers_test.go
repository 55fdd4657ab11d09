package mqttclient

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/hooks/auth"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func listen(t *testing.T) net.Listener {
	listener := transporttest.Must(netaddr.Listen("0"))(t)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// serveMochi runs a stock broker that admits ann with the password "secret".
// Topics under isaac/forbidden are closed to her.
func serveMochi(t *testing.T, listener net.Listener) *netaddr.Server {
	broker := mochi.New(&mochi.Options{Logger: slog.New(slog.DiscardHandler)})
	ledger := &auth.Ledger{Users: auth.Users{"ann": {Password: "secret", ACL: auth.Filters{"isaac/forbidden/#": auth.Deny}}}}
	if err := errors.Join(broker.AddHook(new(auth.Hook), &auth.Options{Ledger: ledger}), broker.Serve()); err != nil {
		t.Fatal(err)
	}
	server := netaddr.Serve(listener, func(ctx context.Context, conn net.Conn) {
		defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
		_ = broker.EstablishConnection("test", conn)
	})
	t.Cleanup(func() {
		server.Close()
		_ = broker.Close()
	})
	return server
}

// listenTLS listens with a new self-signed certificate, and returns its file.
func listenTLS(t *testing.T) (listener net.Listener, caFile string) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der := transporttest.Must(x509.CreateCertificate(rand.Reader, template, template, public, private))(t)
	caFile = filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600); err != nil {
		t.Fatal(err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
	return tls.NewListener(listen(t), config), caFile
}

// script is a broker's end of one connection, played by the test.
type script struct {
	net.Conn
	t *testing.T
}

func accept(t *testing.T, listener net.Listener) script {
	conn := transporttest.Must(listener.Accept())(t)
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(transporttest.Patience))
	return script{conn, t}
}

func (s script) say(raw string) { transporttest.Must(s.Write([]byte(raw)))(s.t) }

func hear[Packet packets.ControlPacket](s script) Packet {
	s.t.Helper()
	packet := transporttest.Must(packets.ReadPacket(s))(s.t)
	want, ok := packet.(Packet)
	if !ok {
		s.t.Fatalf("heard %v, want %T", packet, want)
	}
	return want
}

const (
	connack = "\x20\x02\x00\x00"
	suback  = "\x90\x03\x00\x01\x00"
)

// welcome plays the handshake, up to the robot's greeting.
func (s script) welcome() script {
	hear[*packets.ConnectPacket](s)
	s.say(connack)
	hear[*packets.SubscribePacket](s)
	s.say(suback)
	hear[*packets.PublishPacket](s)
	return s
}
