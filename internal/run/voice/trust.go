package voice

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
)

// systemRoots is the CAFile that makes this machine's roots the bundle.
const systemRoots = "system"

const maxBundleSize = 16 << 20

// trust applies the rules of section 2.9 to an https voice_base.
type trust struct {
	bundle   *x509.CertPool // nil for none
	insecure bool
}

func loadTrust(options Options) (t trust, err error) {
	t.insecure = options.Insecure
	switch options.CAFile {
	case "":
	case systemRoots:
		t.bundle, err = x509.SystemCertPool()
	default:
		var pem []byte
		if pem, err = userfiles.ReadText(options.CAFile, maxBundleSize); err == nil {
			t.bundle, err = poolOf(options.CAFile, pem)
		}
	}
	return t, err
}

func poolOf(name string, pem []byte) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", name)
	}
	return pool, nil
}

// config fails if the call must be refused. A provisioned CA that cannot be
// read does not fall back on the bundle.
func (t trust) config(provisionedCA string) (*tls.Config, error) {
	switch {
	case t.insecure:
		return &tls.Config{InsecureSkipVerify: true}, nil
	case provisionedCA != "":
		pool, err := poolOf("voice_ca", []byte(provisionedCA))
		return &tls.Config{RootCAs: pool}, err
	case t.bundle != nil:
		return &tls.Config{RootCAs: t.bundle}, nil
	}
	return nil, errors.New("refusing an https voice_base: no voice_ca is provisioned, and the firmware has no CA bundle")
}
