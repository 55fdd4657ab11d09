package mqttwire

import "encoding/binary"

// Buffer gathers a stream into whole packets, for a reader that cannot wait for the rest
// of one. It works for every version of MQTT. The zero value is ready to use.
type Buffer struct {
	data  []byte
	taken int // bytes of data that Next has returned
}

// Add copies in more of the stream, and invalidates what Next has returned.
func (b *Buffer) Add(data []byte) {
	if b.taken > 0 {
		b.data, b.taken = b.data[:copy(b.data, b.data[b.taken:])], 0
	}
	b.data = append(b.data, data...)
}

// Rest returns what Next has not yet returned.
func (b *Buffer) Rest() []byte { return b.data[b.taken:] }

// Next returns the next packet and the part of it after the fixed header, or nil if
// it has not all come. A header with a malformed length is returned as a packet with
// a nil body, for a parser to refuse.
func (b *Buffer) Next() (packet, body []byte) {
	rest := b.Rest()
	if len(rest) == 0 {
		return nil, nil
	}
	header := rest[:min(len(rest), 1+maxLengthBytes)]
	length, lengthBytes := binary.Uvarint(header[1:])
	size := 1 + lengthBytes + int(length)
	switch {
	case lengthBytes == 0 && len(header) > maxLengthBytes:
		packet = header
	case lengthBytes > 0 && size <= len(rest):
		packet, body = rest[:size], rest[1+lengthBytes:size]
	}
	b.taken += len(packet)
	return packet, body
}
