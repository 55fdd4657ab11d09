package broker

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"
)

// queueField is the channel in which mochi queues messages for a client's writer goroutine.
// mochi has no way to ask whether that goroutine has finished, and no way to do
// without it, so on virtual time the broker parks it and empties the channel itself.
const queueField = "outbound"

func checkQueueField() error {
	field, ok := reflect.TypeFor[mochi.ClientState]().FieldByName(queueField)
	if !ok || field.Type != reflect.TypeFor[chan *packets.Packet]() {
		return errors.New("the broker cannot run on virtual time with this version of mochi")
	}
	return nil
}

// clientQueue holds the messages that mochi has queued for one client. The zero value is empty.
type clientQueue struct {
	client   *mochi.Client
	messages chan *packets.Packet
	parked   chan struct{}
}

// takeOver returns once the client's writer is parked. It is sent a packet of a type that
// MQTT does not have, for which steppedHooks.OnPacketEncode calls park.
func (q *clientQueue) takeOver(client *mochi.Client) {
	field := reflect.ValueOf(&client.State).Elem().FieldByName(queueField)
	*q = clientQueue{client: client, messages: *(*chan *packets.Packet)(field.Addr().UnsafePointer()), parked: make(chan struct{})}
	q.messages <- &packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Reserved}}
	<-q.parked
}

// park holds the writer until the connection has ended.
func (q *clientQueue) park(ended <-chan struct{}) {
	close(q.parked)
	<-ended
}

// write does the writer's work.
func (q *clientQueue) write() {
	for len(q.messages) > 0 && !q.client.Closed() {
		_ = q.client.WritePacket(*<-q.messages) // fails for a message above the client's limit, which is to be skipped
	}
}

// sortByTopic follows a SUBSCRIBE, for which mochi queues the retained messages in the order
// of a map. Their packet ids are dealt again to match. Topic aliases depend on the order,
// so messages that have them stay as they are.
func (q *clientQueue) sortByTopic() {
	if len(q.messages) < 2 || q.client.Closed() || q.client.Properties.Props.TopicAliasMaximum > 0 {
		return
	}
	var messages []*packets.Packet
	var ids []uint16
	for len(q.messages) > 0 {
		message := <-q.messages
		if messages = append(messages, message); message.FixedHeader.Qos > 0 {
			ids = append(ids, message.PacketID)
		}
	}
	slices.Sort(ids)
	slices.SortStableFunc(messages, func(a, b *packets.Packet) int { return cmp.Compare(a.TopicName, b.TopicName) })
	for _, message := range messages {
		if message.FixedHeader.Qos > 0 {
			message.PacketID, ids = ids[0], ids[1:]
			q.client.State.Inflight.Set(*message)
		}
		q.messages <- message
	}
}
