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
	case mochi.OnConnect, mochi.OnSessionEstablished, mochi.OnSubscribed, mochi.OnUnsubscribed:
		return true
	}
	return false
}

func (*hooks) OnConnect(client *mochi.Client, _ packets.Packet) error {
	client.Net.Conn.(*peer).takeID(client.ID)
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
