package control

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// BenchmarkState is the request that a robot's view repeats 20 times a second.
func BenchmarkState(b *testing.B) {
	mux := witnessedServer(b, "isaac", 1).newMux()
	b.ReportAllocs()
	for b.Loop() {
		mux.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/api/robots/isaac-0", nil))
	}
}
