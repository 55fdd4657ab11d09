package control

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

// TokenVariable holds the token, which a flag would show to every user of the machine.
const TokenVariable = "ISAAC_SIM_HTTP_TOKEN"

const minTokenLength = 16

// checkAddress fails for an address that is malformed, or unsafe with this token.
func checkAddress(addr, token string) error {
	addr, err := netaddr.Normalise(addr)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	if host, _, _ := net.SplitHostPort(addr); !isLoopback(host) && len(token) < minTokenLength {
		return fmt.Errorf("--http %s can be reached from other machines, so it needs a token: put %d or more random characters in %s",
			addr, minTokenLength, TokenVariable)
	}
	return nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// guard keeps other sites' pages out. The Host check stops DNS rebinding. It is
// not needed with a token, which such a page cannot have.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		origin, err := url.Parse(r.Header.Get("Origin"))
		switch {
		case s.token == "" && !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			refuse(w, statusError{http.StatusForbidden, errors.New("with no token, only localhost and loopback addresses are served")})
		case r.Header.Get("Origin") != "" && (err != nil || origin.Host != r.Host):
			refuse(w, statusError{http.StatusForbidden, errors.New("pages of other sites may not use this API")})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, statusError{http.StatusUnauthorized, errors.New("this needs the token that the simulator has in " + TokenVariable)})
			return
		}
		next.ServeHTTP(w, r)
	})
}
