package mqttwire

import (
	"bytes"
	"errors"
	"io"
	"net"
	"testing"
	"testing/iotest"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/isaac-tools/isaac-sim/internal/transport/outbox"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

const bufferSize = 256

// sizes straddle the buffer's size and each step in the encoding of a length.
var sizes = []int{0, 1, 122, 123, bufferSize, bufferSize + 1, 16378, 16379, 1 << 21}

func payloadOf(size int) []byte { return bytes.Repeat([]byte("0123456"), size/7+1)[:size] }

func pahoPublish(t *testing.T, message Message, payload []byte) []byte {
	packet := packets.NewControlPacket(packets.Publish).(*packets.PublishPacket)
	packet.TopicName, packet.Qos, packet.MessageID, packet.Payload = "a/b", message.QoS, message.ID, payload
	var encoded bytes.Buffer
	if err := packet.Write(&encoded); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func TestPublishMatchesPaho(t *testing.T) {
	socket, peer := net.Pipe()
	conn := outbox.New(socket, 1<<22)
	defer conn.Close()
	for _, size := range sizes {
		NewTopic("a/b").Publish(conn, payloadOf(size))
		conn.Flush()
		transporttest.Expect(t, peer, pahoPublish(t, Message{}, payloadOf(size)))
	}
}

func TestReaderReadsPahosMessagesAByteAtATime(t *testing.T) {
	for _, want := range []Message{{}, {QoS: 1, ID: 0x1234}, {QoS: 2, ID: 7}} {
		for _, size := range sizes[:len(sizes)-1] {
			stream := append(pahoPublish(t, want, payloadOf(size)), packets.Pingresp<<4, 0)
			reader := NewReader(iotest.OneByteReader(bytes.NewReader(stream)), bufferSize)
			var pieces [][]byte
			packet, got, err := reader.Next(func(piece []byte) { pieces = append(pieces, bytes.Clone(piece)) })
			if packet != nil || got != want || err != nil || !bytes.Equal(bytes.Join(pieces, nil), payloadOf(size)) {
				t.Fatalf("%d bytes: got %v, %v, %v; want %v and the payload", size, packet, got, err, want)
			}
			if wantPieces := (size + bufferSize - 1) / bufferSize; len(pieces) != wantPieces {
				t.Errorf("%d bytes came in %d pieces, want %d", size, len(pieces), wantPieces)
			}
			packet, _, err = reader.Next(nil)
			if _, ok := packet.(*packets.PingrespPacket); !ok {
				t.Fatalf("after %d bytes came %v, %v", size, packet, err)
			}
		}
	}
}

func TestReadingAMessageAllocatesNothingWhateverItsSize(t *testing.T) {
	for _, size := range sizes {
		stream, source := pahoPublish(t, Message{}, payloadOf(size)), new(bytes.Reader)
		reader := NewReader(source, bufferSize)
		allocations := testing.AllocsPerRun(3, func() {
			source.Reset(stream)
			if _, _, err := reader.Next(func([]byte) {}); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("%d bytes: %v allocations", size, allocations)
		}
	}
}

func TestBadStreams(t *testing.T) {
	for stream, want := range map[string]error{
		"HTTP/1.1 400 Bad Request":  ErrMalformed,
		"\x30\x01\x00":              ErrMalformed, // no room for a topic
		"\x30\x03\x00\x02a":         ErrMalformed, // the topic outgrows the packet
		"\x32\x04\x00\x01a\x00":     ErrMalformed, // no room for an id
		"\x36\x05\x00\x01a\x00\x01": ErrMalformed, // QoS 3
		"\x30\xff\xff\xff\xff\x01":  ErrMalformed, // a five-byte length
		"\x90\xff\xff\xff\x7f":      ErrMalformed, // a SUBACK of 256 MB
		"\x20\x01\x00":              ErrMalformed, // a short CONNACK
		"\x20\x02\x00":              io.EOF,
		"\x30\x09\x00\x01acut":      io.EOF,
	} {
		reader := NewReader(bytes.NewBufferString(stream), bufferSize)
		_, _, err := reader.Next(func(piece []byte) { t.Errorf("%q delivered %q", stream, piece) })
		if !errors.Is(err, want) {
			t.Errorf("%q: %v, want %v", stream, err, want)
		}
	}
}
