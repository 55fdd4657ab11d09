package mqttclient

import (
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
)

// Explain rewords a network or TLS error so that it says what to do.
func Explain(err error) error {
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return errors.New("the broker's certificate is signed by an unknown authority; pass its CA certificate with --mqtt-ca")
	case netaddr.PeerClosed(err):
		return errors.New("the broker closed the connection")
	}
	return netaddr.Explain(err)
}

// ExplainLogIn rewords an error that came before CONNACK, if it is that the
// broker closed the connection. Mosquitto does so at its connection limit. So
// does a port that disagrees about TLS, which is suggested only if the broker has
// never answered.
func (t *Target) ExplainLogIn(err error) error {
	const full = "the broker closed the connection without an answer; it may be at its limit of connections (max_connections in Mosquitto)"
	switch {
	case !netaddr.PeerClosed(err):
		return err
	case t.hasAnswered.Load():
		return errors.New(full)
	case t.tls == nil:
		return errors.New(full + ", or if it expects TLS, start the URL with ssl://")
	}
	return errors.New(full + ", or if this is its plain port, start the URL with tcp://")
}

// refusal turns CONNACK's return code into an error, or nil for acceptance.
func refusal(code byte, request *packets.ConnectPacket) error {
	switch code {
	case packets.Accepted:
		return nil
	case packets.ErrRefusedBadProtocolVersion:
		return errors.New("the broker does not accept MQTT 3.1.1")
	case packets.ErrRefusedIDRejected:
		return fmt.Errorf("the broker rejected the client id %q", request.ClientIdentifier)
	case packets.ErrRefusedServerUnavailable:
		return errors.New("the broker is unavailable, or has reached its limit of clients")
	case packets.ErrRefusedBadUsernameOrPassword, packets.ErrRefusedNotAuthorised:
		if request.UsernameFlag {
			return errors.New("the broker rejected the user name or password")
		}
		return errors.New("the broker wants a user name and password; give --mqtt-user, and the password in ISAAC_SIM_MQTT_PASSWORD")
	}
	return fmt.Errorf("the broker refused the connection with code %d", code)
}
