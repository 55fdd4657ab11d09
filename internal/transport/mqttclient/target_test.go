package mqttclient

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseTarget(t *testing.T) {
	for text, want := range map[string][3]string{
		"tcp://broker:1884":            {"tcp://broker:1884"},
		"MQTT://broker/":               {"tcp://broker:1883"},
		"broker:1884":                  {"tcp://broker:1884"},
		"192.0.2.1":                    {"tcp://192.0.2.1:1883"},
		"1884":                         {"tcp://127.0.0.1:1884"},
		"tcp://:1884":                  {"tcp://127.0.0.1:1884"},
		"ssl://":                       {"ssl://127.0.0.1:8883"},
		"tls://[::1]":                  {"ssl://[::1]:8883"},
		"mqtts://ann@[::1]:1":          {"ssl://[::1]:1", "ann"},
		"ann:s%40me@broker":            {"tcp://broker:1883", "ann", "s@me"},
		"tcp://ann:a/b:c@d#?@broker:2": {"tcp://broker:2", "ann", "a/b:c@d#?"},
	} {
		target, err := ParseTarget(text, "")
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if got := [3]string{target.String(), target.Username, target.Password}; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
		if secure := target.tls != nil; secure != strings.HasPrefix(want[0], "ssl") {
			t.Errorf("%s: TLS is %v", text, secure)
		}
	}
}

func TestBadTargetsAreExplainedWithoutThePassword(t *testing.T) {
	notPEM := filepath.Join(t.TempDir(), "ca.der")
	if err := os.WriteFile(notPEM, []byte{0x30, 0x82}, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ url, caFile, want string }{
		{"", "", "empty"},
		{"ws://ann:secret@broker", "", "unknown scheme"},
		{"ann:secret://x@broker", "", "unknown scheme"},
		{"tcp://ann:secret", "", "HOST:PORT"},
		{"tcp://ann:secret@broker:0", "", "HOST:PORT"},
		{"tcp://ann:secret@broker/path", "", "no path"},
		{"tcp://ann:secret%@broker", "", "%25"},
		{"tcp://ann:secret@broker", notPEM, "only used with TLS"},
		{"ssl://ann:secret@broker", notPEM, "ca.der holds no certificate"},
		{"ssl://ann:secret@broker", notPEM + ".absent", "ca.der.absent"},
	} {
		_, err := ParseTarget(test.url, test.caFile)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v, want %q", test.url, err, test.want)
		}
	}
}

// The URL of an accepted target leads to the same broker, and holds no credentials.
// Any credentials can be put back in it, escaped.
func FuzzParseTarget(f *testing.F) {
	for _, text := range []string{"1884", "MQTT://broker/", "tls://[::1]", "ssl://", "tcp://ann:a/b:c%40@d#?@broker:2"} {
		f.Add(text, "ann", "s@me:%")
	}
	f.Fuzz(func(t *testing.T, text, username, password string) {
		target, err := ParseTarget(text, "")
		if err != nil {
			return
		}
		if strings.Contains(target.URL(), "@") {
			t.Fatalf("%q has the URL %q", text, target)
		}
		withLogin := strings.Replace(target.URL(), "://", "://"+url.UserPassword(username, password).String()+"@", 1)
		again, err := ParseTarget(withLogin, "")
		if err != nil {
			t.Fatalf("%q: %v", withLogin, err)
		}
		if got, want := [3]string{again.URL(), again.Username, again.Password}, [3]string{target.URL(), username, password}; got != want {
			t.Errorf("%q: got %q, want %q", withLogin, got, want)
		}
	})
}
