// Package mqttwire reads and writes PUBLISH packets without allocating, and
// leaves MQTT's rarer packets to paho's packets library.
package mqttwire

import (
	"bytes"
	"encoding/binary"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
)

// maxLengthBytes is the longest encoding of a packet's remaining length, which
// is the varint of encoding/binary.
const maxLengthBytes = 4

// Topic is the variable header of a QoS 0 PUBLISH, encoded once.
type Topic []byte

// NewTopic encodes a topic name for MQTT 3.1 and 3.1.1.
func NewTopic(name string) Topic {
	return append(binary.BigEndian.AppendUint16(nil, uint16(len(name))), name...)
}

// NewTopicV5 encodes a topic name for MQTT 5, with an empty list of properties.
func NewTopicV5(name string) Topic { return append(NewTopic(name), 0) }

// Publish queues payload as one message, at QoS 0 and not retained. It returns
// false if the queue was full.
func (t Topic) Publish(conn *outbox.Conn, payload []byte) bool {
	header := [1 + maxLengthBytes]byte{packets.Publish << 4}
	size := 1 + binary.PutUvarint(header[1:], uint64(len(t)+len(payload)))
	return conn.Send(header[:size], t, payload)
}

// SendControl encodes a packet and sends it at once. The only error is a string
// that MQTT does not allow.
func SendControl(conn *outbox.Conn, packet packets.ControlPacket) error {
	var encoded bytes.Buffer
	if err := packet.Write(&encoded); err != nil {
		return err
	}
	conn.SendControl(encoded.Bytes())
	return nil
}
