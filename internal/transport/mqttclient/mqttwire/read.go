package mqttwire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// maxControlBytes bounds what a packet other than PUBLISH can make us allocate.
const maxControlBytes = 64 << 10

// ErrMalformed means that the peer's bytes are not MQTT 3.1.1.
var ErrMalformed = errors.New("the peer sent something that is not MQTT 3.1.1")

// Reader splits a stream into packets.
type Reader struct {
	input *bufio.Reader
}

// NewReader reads from source through a buffer of size bytes.
func NewReader(source io.Reader, size int) *Reader {
	return &Reader{input: bufio.NewReaderSize(source, size)}
}

// Message describes a PUBLISH that has been read.
type Message struct {
	QoS byte
	ID  uint16 // set above QoS 0
}

// Next reads one packet. It returns a control packet as such. For a PUBLISH it
// returns a nil packet, after passing the payload to deliver: in one piece if
// that fits the buffer, in several if not, and not at all if it is empty.
func (r *Reader) Next(deliver func(payload []byte)) (packets.ControlPacket, Message, error) {
	first, err := r.input.Peek(1)
	if err != nil {
		return nil, Message{}, err
	}
	if first[0]>>4 != packets.Publish {
		packet, err := r.readControl()
		return packet, Message{}, err
	}
	message, size, err := r.readPublishHeader()
	for err == nil && size > 0 {
		var piece []byte
		if piece, err = r.input.Peek(min(size, r.input.Size())); err == nil {
			deliver(piece)
			size -= len(piece)
			_, err = r.input.Discard(len(piece))
		}
	}
	return nil, message, err
}

func (r *Reader) readControl() (packets.ControlPacket, error) {
	source := watchedReader{source: r.input}
	packet, err := packets.ReadPacketWithLimit(&source, maxControlBytes)
	switch {
	case err == nil:
		return packet, nil
	case source.err != nil:
		return nil, source.err
	}
	return nil, ErrMalformed
}

// watchedReader tells a failed connection from a failed parse: paho reports a
// packet that is too short for its fields as an EOF too.
type watchedReader struct {
	source io.Reader
	err    error
}

func (w *watchedReader) Read(p []byte) (n int, err error) {
	n, w.err = w.source.Read(p)
	return n, w.err
}

// readPublishHeader reads up to the payload, and returns its size.
func (r *Reader) readPublishHeader() (message Message, size int, err error) {
	flags, _ := r.input.ReadByte() // Next has peeked at it
	message.QoS = flags >> 1 & 3
	if size, err = r.readLength(); err != nil {
		return message, 0, err
	}
	if size < 2 || message.QoS > 2 {
		return message, 0, ErrMalformed
	}
	topicSize, err := r.readUint16()
	if err != nil {
		return message, 0, err
	}
	size -= 2 + int(topicSize)
	if message.QoS > 0 {
		size -= 2
	}
	if size < 0 {
		return message, 0, ErrMalformed
	}
	if _, err = r.input.Discard(int(topicSize)); err == nil && message.QoS > 0 {
		message.ID, err = r.readUint16()
	}
	return message, size, err
}

func (r *Reader) readLength() (int, error) {
	length := 0
	for i := range maxLengthBytes {
		b, err := r.input.ReadByte()
		if err != nil {
			return 0, err
		}
		length |= int(b&0x7f) << (7 * i)
		if b < 0x80 {
			return length, nil
		}
	}
	return 0, ErrMalformed
}

func (r *Reader) readUint16() (uint16, error) {
	field, err := r.input.Peek(2)
	if err != nil {
		return 0, err
	}
	_, err = r.input.Discard(2)
	return binary.BigEndian.Uint16(field), err
}
