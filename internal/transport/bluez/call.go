package bluez

import "github.com/godbus/dbus/v5"

const busDriver = "org.freedesktop.DBus"

// failure is a D-Bus error.
type failure struct{ name, text string }

// BlueZ's errors.
var (
	notReady          = failure{"org.bluez.Error.NotReady", "Resource Not Ready"}
	notSupported      = failure{"org.bluez.Error.NotSupported", "Operation is not supported"}
	inProgress        = failure{"org.bluez.Error.InProgress", "Operation already in progress"}
	invalidArguments  = failure{"org.bluez.Error.InvalidArguments", "Invalid arguments in method call"}
	doesNotExist      = failure{"org.bluez.Error.DoesNotExist", "Does Not Exist"}
	readNotPermitted  = failure{"org.bluez.Error.NotPermitted", "Read not permitted"}
	writeNotPermitted = failure{"org.bluez.Error.NotPermitted", "Write not permitted"}
	noNotifySession   = failed("No notify session started")
	notConnected      = failed("Not connected")
	connectAborted    = failed("le-connection-abort-by-local")
	writeTooLong      = failed("Failed to initiate write")
)

func failed(text string) failure { return failure{"org.bluez.Error.Failed", text} }

// busFailure is one of the errors that D-Bus itself defines.
func busFailure(name, text string) failure { return failure{busDriver + ".Error." + name, text} }

// call is a client's message. A method call gets one reply or fail.
type call struct {
	*dbus.Message
	conn *dbus.Conn
}

func (c call) header(field dbus.HeaderField) string {
	text, _ := c.Headers[field].Value().(string)
	return text
}

// client is the caller's unique name on the bus.
func (c call) client() string { return c.header(dbus.FieldSender) }

func (c call) signature() string {
	signature, _ := c.Headers[dbus.FieldSignature].Value().(dbus.Signature)
	return signature.String()
}

func (c call) reply(values ...any) { c.replyAs(dbus.SignatureOf(values...), values...) }

func (c call) replyAs(signature dbus.Signature, values ...any) {
	c.answer(dbus.TypeMethodReply, map[dbus.HeaderField]dbus.Variant{dbus.FieldSignature: variant(signature)}, values)
}

func (c call) fail(f failure) {
	c.answer(dbus.TypeError, map[dbus.HeaderField]dbus.Variant{
		dbus.FieldErrorName: variant(f.name), dbus.FieldSignature: variant(dbus.SignatureOf(f.text)),
	}, []any{f.text})
}

func (c call) answer(kind dbus.Type, headers map[dbus.HeaderField]dbus.Variant, body []any) {
	if c.Flags&dbus.FlagNoReplyExpected == 0 {
		headers[dbus.FieldDestination], headers[dbus.FieldReplySerial] = variant(c.client()), variant(c.Serial())
		c.conn.Send(&dbus.Message{Type: kind, Headers: headers, Body: body}, nil)
	}
}
