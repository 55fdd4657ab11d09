package voice

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzACallGoesOnlyToTheHostOfVoiceBase(f *testing.F) {
	for _, base := range []string{"https://127.0.0.1:8443/api/", "http://[::1]", "http://u:p@localhost", "http://", "https:/", "localhost"} {
		f.Add(base)
	}
	f.Fuzz(func(t *testing.T, base string) {
		post, err := Request{Base: base}.post(t.Context())
		if err != nil {
			return
		}
		want, err := url.Parse(base)
		if err != nil || post.URL.Hostname() != want.Hostname() || post.URL.Port() != want.Port() || !strings.HasSuffix(post.URL.Path, "/voice") {
			t.Errorf("%q is called at %s", base, post.URL)
		}
	})
}
