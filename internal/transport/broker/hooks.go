package broker

import (
	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"
)

// hooks follows mochi's clients and their subscriptions.
type hooks struct {
	mochi.HookBase
	broker *Broker
}

func (*hooks) ID() string { return "isaac-sim" }

func (*hooks) Provides(event byte) bool {
	switch event {
	case mochi.OnConnect, mochi.OnSessionEstablished, mochi.OnSubscribed, mochi.OnUnsubscribed,
		mochi.OnClientExpired, mochi.OnSelectSubscribers:
		return true
	}
	return false
}

func (*hooks) OnConnect(client *mochi.Client, _ packets.Packet) error {
	if p := client.Net.Conn.(*peer); p.stepped != nil {
		p.stepped.admit(client)
	} else {
		p.takeID(client.ID)
	}
	return nil
}

// OnSessionEstablished may bring subscriptions too: those of a resumed session.
func (h *hooks) OnSessionEstablished(client *mochi.Client, _ packets.Packet) {
	client.Net.Conn.(*peer).client.Store(client)
	h.subscriptionsChanged(client)
}

func (h *hooks) OnSubscribed(client *mochi.Client, _ packets.Packet, _ []byte) {
	h.subscriptionsChanged(client)
}

func (h *hooks) OnUnsubscribed(client *mochi.Client, _ packets.Packet) {
	h.subscriptionsChanged(client)
}

func (h *hooks) OnClientExpired(client *mochi.Client) { h.broker.endSession(client) }

// endSession ends the subscriptions of an expired session, which mochi would keep.
func (b *Broker) endSession(client *mochi.Client) {
	client.ClearInflights()
	b.mochi.UnsubscribeClient(client)
}

// OnSelectSubscribers leaves mochi only the connected members of each shared
// subscription to choose from. If there are none, a message at QoS 0 is lost,
// and counted; any other waits in the session of one member.
func (h *hooks) OnSelectSubscribers(subscribers *mochi.Subscribers, message packets.Packet) *mochi.Subscribers {
	for _, members := range subscribers.Shared {
		var lastID string
		var last packets.Subscription
		for id, member := range members {
			if id > lastID { // the same each time, unlike the order of the map
				lastID, last = id, member
			}
			if _, connected := h.broker.connectedClient(id); !connected {
				delete(members, id)
			}
		}
		switch {
		case len(members) > 0:
		case min(message.FixedHeader.Qos, last.Qos) == 0:
			h.broker.dropped.Add(1)
		default:
			members[lastID] = last
		}
	}
	return subscribers
}

func (h *hooks) subscriptionsChanged(client *mochi.Client) {
	if client.Net.Inline { // no route leads to a robot
		return
	}
	b := h.broker
	b.generation.Add(1)
	b.mu.Lock()
	defer b.mu.Unlock()
	close(b.changed)
	b.changed = make(chan struct{})
}
