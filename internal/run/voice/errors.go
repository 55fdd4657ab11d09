package voice

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
)

// explain rewords a failed exchange. The original is left out, since it can
// quote the URL, or whatever the server sent.
func explain(err error, request Request) error {
	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificateError(unverified, request)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("cannot reach the voice service: %w", errno)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the voice service did not answer in time: %w", context.DeadlineExceeded)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("the voice call was abandoned: %w", context.Canceled)
	case is[*net.DNSError](err):
		return errors.New("the host of voice_base cannot be found")
	case is[*net.AddrError](err):
		return errors.New("the port of voice_base is not valid")
	case is[tls.RecordHeaderError](err):
		return errors.New("voice_base is https, but the voice service does not speak TLS")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the voice service hung up before the end of its answer")
	}
	return errors.New("the voice service broke off the exchange, or its answer is not valid HTTP")
}

func is[E error](err error) bool { return errors.As(err, new(E)) }

func certificateError(err error, request Request) error {
	roots, cause := "the firmware's CA bundle", "it is signed by another authority"
	if request.CA != "" {
		roots = "voice_ca"
	}
	if is[x509.HostnameError](err) {
		cause = "it does not name the host of voice_base"
	} else if is[x509.CertificateInvalidError](err) {
		cause = "it is out of date, or not meant for a server"
	}
	return fmt.Errorf("the voice service's certificate fails against %s: %s", roots, cause)
}

func statusError(code int) error {
	text := strings.TrimSpace(fmt.Sprintf("the voice service answered %d %s", code, http.StatusText(code)))
	if code/100 == 3 {
		text += "; redirects are not followed"
	}
	return errors.New(text)
}
