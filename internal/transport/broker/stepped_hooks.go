package broker

import (
	"maps"
	"slices"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"
)

// steppedHooks replaces what mochi would take from the real time or from the order of a map.
type steppedHooks struct {
	mochi.HookBase
	stepper   *stepper
	turns     map[string]int // how many messages each shared subscription has had
	published int64
}

func (*steppedHooks) ID() string { return "isaac-sim-stepped" }

func (*steppedHooks) Provides(event byte) bool {
	switch event {
	case mochi.OnACLCheck, mochi.OnPacketEncode, mochi.OnSelectSubscribers, mochi.OnPublish,
		mochi.OnRetainMessage, mochi.OnSessionEstablish, mochi.OnWill, mochi.OnDisconnect:
		return true
	}
	return false
}

// seconds is the clock by which messages expire.
func (h *steppedHooks) seconds() int64 { return h.stepper.loop.Now().Unix() }

// OnACLCheck allows everything. mochi asks it before it queues a message for a client.
func (h *steppedHooks) OnACLCheck(client *mochi.Client, _ string, write bool) bool {
	if p, ok := client.Net.Conn.(*peer); ok && !write && !p.stepped.isQueued {
		p.stepped.isQueued = true
		h.stepper.queued = append(h.stepper.queued, p.stepped)
	}
	return true
}

// OnPacketEncode parks a client's writer, or says how long a message has left.
func (h *steppedHooks) OnPacketEncode(client *mochi.Client, packet packets.Packet) packets.Packet {
	if packet.FixedHeader.Type == packets.Reserved {
		p := client.Net.Conn.(*peer)
		p.stepped.queue.park(p.ended)
	} else if packet.FixedHeader.Type == packets.Publish && packet.Expiry > 0 {
		packet.Properties.MessageExpiryInterval = uint32(max(packet.Expiry-h.seconds(), 1))
	}
	return packet
}

// OnSelectSubscribers leaves mochi one member of each shared subscription, each in its turn.
func (h *steppedHooks) OnSelectSubscribers(subscribers *mochi.Subscribers, _ packets.Packet) *mochi.Subscribers {
	for filter, members := range subscribers.Shared {
		if len(members) > 1 {
			chosen := slices.Sorted(maps.Keys(members))[h.turns[filter]%len(members)]
			h.turns[filter]++
			maps.DeleteFunc(members, func(id string, _ packets.Subscription) bool { return id != chosen })
		}
	}
	return subscribers
}

// OnPublish dates a message. mochi uses Created only to order the messages that it sends again.
func (h *steppedHooks) OnPublish(_ *mochi.Client, message packets.Packet) (packets.Packet, error) {
	if message.Expiry > 0 {
		message.Expiry += h.seconds() - message.Created
	}
	h.published++
	message.Created = h.published
	return message, nil
}

// OnRetainMessage lets a retained message expire.
func (h *steppedHooks) OnRetainMessage(_ *mochi.Client, message packets.Packet, _ int64) {
	key := timerKey{mochi.OnRetainMessage, message.TopicName}
	if h.stepper.cancel(key); message.Expiry > 0 {
		h.stepper.after(key, message.Expiry-h.seconds(), func() { h.stepper.broker.mochi.Topics.Retained.Delete(key.name) })
	}
}

// OnSessionEstablish discards the messages that expired while a client was away.
func (h *steppedHooks) OnSessionEstablish(client *mochi.Client, _ packets.Packet) {
	if away, ok := h.stepper.broker.mochi.Clients.Get(client.ID); ok {
		away.ClearExpiredInflights(h.seconds(), 0)
	}
}

// OnWill publishes a delayed will when its time comes.
func (h *steppedHooks) OnWill(client *mochi.Client, will mochi.Will) (mochi.Will, error) {
	if will.WillDelayInterval > 0 {
		h.stepper.after(timerKey{mochi.OnWill, client.ID}, int64(will.WillDelayInterval), func() {
			_ = h.stepper.broker.mochi.Publish(will.TopicName, will.Payload, will.Retain, will.Qos) // fails only for a wildcard
		})
	}
	return will, nil
}

// OnDisconnect lets a session expire.
func (h *steppedHooks) OnDisconnect(client *mochi.Client, _ error, expiresNow bool) {
	if b := h.stepper.broker; !expiresNow && client.Properties.Props.SessionExpiryIntervalFlag {
		h.stepper.after(timerKey{mochi.OnDisconnect, client.ID}, int64(client.Properties.Props.SessionExpiryInterval), func() {
			b.endSession(client)
			b.mochi.Clients.Delete(client.ID)
		})
	}
}
