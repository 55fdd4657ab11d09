package netaddr

import (
	"net"
	"strings"
	"testing"
)

func TestNormalise(t *testing.T) {
	for addr, want := range map[string]string{
		"1883":           "127.0.0.1:1883",
		":0":             "127.0.0.1:0",
		"0.0.0.0:7000":   "0.0.0.0:7000",
		"[::1]:7000":     "[::1]:7000",
		"localhost:0080": "localhost:80",
		"":               "",
		"localhost":      "",
		"localhost:":     "",
		":65536":         "",
		":-1":            "",
		"tcp://host:1":   "",
	} {
		if got, err := Normalise(addr); got != want || (err != nil) != (want == "") {
			t.Errorf("Normalise(%q) = %q, %v; want %q", addr, got, err, want)
		}
	}
}

func TestListenTakesAFreeLoopbackPortAndNamesOneInUse(t *testing.T) {
	first, err := Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	addr := first.Addr().String()
	if !strings.HasPrefix(addr, "127.0.0.1:") {
		t.Errorf("listening on %s, want loopback", addr)
	}
	if _, err := Listen(addr); err == nil || !strings.Contains(err.Error(), addr+": the port is in use") {
		t.Errorf("second Listen: %v", err)
	}
}

func TestDialable(t *testing.T) {
	for ip, want := range map[string]string{"0.0.0.0": "127.0.0.1:7", "::": "127.0.0.1:7", "::1": "[::1]:7", "192.0.2.1": "192.0.2.1:7"} {
		if got := Dialable(&net.TCPAddr{IP: net.ParseIP(ip), Port: 7}); got != want {
			t.Errorf("Dialable(%s) = %s, want %s", ip, got, want)
		}
	}
}

// An accepted address names its host, so that none listens on every interface unasked.
func FuzzNormalise(f *testing.F) {
	for _, addr := range []string{"1883", ":0", "[::1]:7000", "[]:1", "localhost:0080", "ann:secret@host:1"} {
		f.Add(addr)
	}
	f.Fuzz(func(t *testing.T, addr string) {
		normal, err := Normalise(addr)
		if err != nil {
			if strings.Contains(err.Error(), "@") {
				t.Errorf("the error may show a password: %v", err)
			}
			return
		}
		if host, _, err := net.SplitHostPort(normal); err != nil || host == "" {
			t.Errorf("%q became %q, which has no host (error %v)", addr, normal, err)
		}
		if again, err := Normalise(normal); again != normal {
			t.Errorf("%q became %q, and then %q (error %v)", addr, normal, again, err)
		}
	})
}
