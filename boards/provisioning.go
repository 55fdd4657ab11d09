package boards

import (
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// provision stores a configuration, which is nil if the request held no map.
// Nothing of its values goes into a frame or a note.
func (b *Board) provision(p *port, config protocol.Tree) {
	acknowledge := func(status protocol.ProvisionStatus, text string) {
		b.note(Provisioned, p.index, "provisioning: %s", strings.TrimSpace(protocol.ProvisionStatuses.Name(int(status))+" "+text))
		if b.features.SetupMessages {
			b.send(p, &protocol.ProvisionAck{Status: status, Text: text})
		}
	}
	b.persist(func(memory *Memory) bool {
		if offending := offendingKey(config); offending != "" {
			acknowledge(protocol.ProvisionBadConfig, offending)
			return false
		}
		stored, _ := protocol.DecodeCBOR(memory.Config)
		data, err := protocol.EncodeCBOR(merged(stored, config))
		if err != nil {
			acknowledge(protocol.ProvisionStoreFailed, "nvs")
			return false
		}
		memory.Config = data
		return true
	}, func(err error) {
		if err != nil {
			acknowledge(protocol.ProvisionStoreFailed, "nvs")
			return
		}
		acknowledge(protocol.ProvisionStored, "")
		b.mustReconnect = true
	})
}

// eraseConfig forgets the network, and keeps the identity and all else.
func (b *Board) eraseConfig() {
	b.eraseDue = Never
	if !b.features.Network {
		return
	}
	b.persist(func(memory *Memory) bool {
		memory.Config = nil
		return true
	}, func(err error) {
		if err == nil {
			b.note(Provisioned, NoPort, "provisioning erased: a and b were held for %v", eraseHold)
			b.log(protocol.LevelInfo, "configuration erased")
			b.mustReconnect = true
		}
	})
}

// configKeys are the keys of PROVISION that section 2.9 names.
var configKeys = []string{"ssid", "psk", "api_base", "device_token", "voice_base", "voice_ca"}

// decodeConfig reads the keys of a configuration that section 2.9 names, and
// ignores all others, whatever they hold. A value that is not text becomes nil.
// The result is nil if the payload is not a CBOR map.
func decodeConfig(payload []byte) protocol.Tree {
	entries, err := cbortree.Entries(payload)
	if err != nil {
		return nil
	}
	config := protocol.Tree{}
	for _, key := range configKeys {
		if item, given := entries[key]; given {
			config[key] = nil
			if text, isText := cbortree.Text(item); isText {
				config[key] = text
			}
		}
	}
	return config
}

// offendingKey returns what a PROVISION_ACK of BAD_CONFIG names for a
// configuration, or "" if it is good (section 2.9). nil stands for a payload
// that is not a map. Assumed: it is the incoming map that is judged, ssid first.
func offendingKey(config protocol.Tree) string {
	if config == nil {
		return "map"
	}
	for _, key := range []string{"ssid", "api_base"} {
		if _, isText := config[key].(string); !isText {
			return key
		}
	}
	return ""
}
