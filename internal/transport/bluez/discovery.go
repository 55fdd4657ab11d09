package bluez

import (
	"regexp"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// scanner is one client's discovery session, and its filter.
type scanner struct {
	active bool
	filter properties
}

// filterTypes is the signature of each key of a filter.
var filterTypes = map[string]string{
	"UUIDs": "as", "RSSI": "n", "Pathloss": "q", "Transport": "s", "DuplicateData": "b", "Discoverable": "b", "Pattern": "s",
}

var uuidPattern = regexp.MustCompile(`(?i)^((0x)?([0-9a-f]{4}){1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)

func isValidFilter(filter properties) bool {
	for key, value := range filter {
		if value.Signature().String() != filterTypes[key] {
			return false
		}
	}
	uuids, _ := filter["UUIDs"].Value().([]string)
	transport, hasTransport := filter["Transport"].Value().(string)
	_, hasRSSI := filter["RSSI"]
	_, hasPathloss := filter["Pathloss"]
	return (!hasRSSI || !hasPathloss) && (!hasTransport || slices.Contains([]string{"auto", "le", "bredr"}, transport)) &&
		!slices.ContainsFunc(uuids, func(uuid string) bool { return !uuidPattern.MatchString(uuid) })
}

func (s *scanner) matches(d *device) bool {
	uuids, _ := s.filter["UUIDs"].Value().([]string)
	pattern, _ := s.filter["Pattern"].Value().(string)
	weakest, hasRSSI := s.filter["RSSI"].Value().(int16)
	mostLoss, hasPathloss := s.filter["Pathloss"].Value().(uint16)
	return s.active && s.filter["Transport"].Value() != "bredr" &&
		(len(uuids) == 0 || slices.ContainsFunc(uuids, func(uuid string) bool { return strings.EqualFold(uuid, protocol.BLEService) })) &&
		(strings.HasPrefix(d.name, pattern) || strings.HasPrefix(d.address, pattern)) &&
		(!hasRSSI || d.rssi > weakest) && (!hasPathloss || int(txPower-d.rssi) < int(mostLoss))
}

func (a *Adapter) scannerOf(c call) *scanner {
	if a.scanners[c.client()] == nil {
		a.scanners[c.client()] = &scanner{}
	}
	return a.scanners[c.client()]
}

func (a *Adapter) setFilter(c call) {
	filter := c.Body[0].(properties)
	if !isValidFilter(filter) {
		c.fail(invalidArguments)
		return
	}
	a.scannerOf(c).filter = filter
	c.reply()
}

func (a *Adapter) startDiscovery(c call) {
	s := a.scannerOf(c)
	if s.active {
		c.fail(inProgress)
		return
	}
	s.active = true
	c.reply()
	a.updateDiscovering()
	a.scan()
}

func (a *Adapter) stopDiscovery(c call) {
	s := a.scannerOf(c)
	if !s.active {
		c.fail(failed("No discovery started"))
		return
	}
	s.active = false
	c.reply()
	a.updateDiscovering()
}

func (a *Adapter) anyScanner(test func(*scanner) bool) bool {
	for _, s := range a.scanners {
		if test(s) {
			return true
		}
	}
	return false
}

// updateDiscovering forgets the signal strengths once the last session has ended.
func (a *Adapter) updateDiscovering() {
	discovering := a.anyScanner(func(s *scanner) bool { return s.active })
	if !discovering {
		for _, d := range a.devices {
			d.object.unset("RSSI")
			d.object.unset("TxPower")
		}
	}
	a.object.setFlag("Discovering", discovering)
}

// scan reports an advertisement of each robot that passes any client's filter.
func (a *Adapter) scan() {
	for _, d := range a.devices {
		if d.onAir && !d.isConnected() && a.anyScanner(func(s *scanner) bool { return s.matches(d) }) {
			d.advertise()
		}
	}
}
